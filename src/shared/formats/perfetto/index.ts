import { InputError } from '../../base/input-error';
import { readBatches } from '../bytes/batches';
import { baseName, type Format, recogniseByHead, unpackedSize } from '../format';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { startsPackets } from './packet-finder';
import { Packets } from './packets';
import { scan } from './scan';
import { Wire } from './wire';

/** Arguments outnumber events many times over, so only traces up to this size keep them. */
const ARGUMENT_BYTES = 30e6;

export const perfetto: Format<SortedPlan> = {
  name: 'Perfetto',
  recognise: recogniseByHead((head) => startsPackets(new Wire().over(head), 0, head.length)),
  scan,

  async prepare(source, preparation) {
    const { path } = source;
    const unsorted = new UnsortedTrace(perfetto.name, preparation);
    const file = baseName(path);
    const packets = new Packets(unsorted, file, unpackedSize(preparation.files, path) <= ARGUMENT_BYTES);
    const cutAt = await readBatches(scan, source, preparation, (batch) => packets.add(batch));
    if (cutAt !== null) unsorted.defect('truncatedFile', `byte ${cutAt} of ${file}`);
    if (unsorted.events === 0 && Object.keys(unsorted.defects).length === 0)
      throw new InputError(
        `${path} holds no track events, which are all that can be shown; record it with the track_event data source.`,
      );
    packets.finish();
    return sortTrace(unsorted, path);
  },

  reader: sortedReader,
};
