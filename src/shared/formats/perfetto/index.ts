import { InputError } from '../../base/input-error';
import { sumOf } from '../../base/lists';
import { readBatches } from '../bytes/batches';
import { Wire } from '../bytes/wire';
import { type Format, nameWithin, recogniseByHead, unpackedSize } from '../format';
import { Flows } from '../sorting/flows';
import { joinFiles, rankByFileNames } from '../sorting/rank-files';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { BOOT_TIME, REAL_TIME } from './clocks';
import { startsPackets } from './packet-finder';
import { Packets } from './packets';
import { scan } from './scan';

/** Arguments outnumber events many times over, so only traces up to this size keep them. */
const ARGUMENT_BYTES = 30e6;

const ENDING = /\.(pftrace|perfetto-trace|perfetto|proto|pb|trace)(\.gz)?$/i;

export const perfetto: Format<SortedPlan> = {
  name: 'Perfetto',
  recognise: recogniseByHead((head) => head.length > 0 && startsPackets(new Wire().over(head), 0, head.length)),
  rankFiles: { ending: ENDING, needRankNames: true },
  scan,

  async prepare(source, preparation) {
    const unsorted = new UnsortedTrace(perfetto.name, preparation);
    const keepsArguments = sumOf(source.files, (path) => unpackedSize(preparation.files, path)) <= ARGUMENT_BYTES;
    const flows = new Flows(unsorted);
    const files = source.files.map((path) => new Packets(unsorted, flows, nameWithin(source, path), keepsArguments));
    await readBatches(scan, source, preparation, (batch) => files[batch.note.file].add(batch));
    if (unsorted.events === 0 && Object.keys(unsorted.defects).length === 0)
      throw new InputError(
        `${source.path} holds no track events, and idlewave reads no other Perfetto data; record it with the track_event data source.`,
      );
    // Each machine counts from its own boot, so only the time of day tells how their files lie.
    const isDated = files.every(({ clocks }) => clocks.originOn(REAL_TIME) !== null);
    const ranks = files.map((packets) => packets.finish(isDated ? REAL_TIME : BOOT_TIME));
    joinFiles(unsorted, source, ranks);
    rankByFileNames(unsorted, ranks, ENDING);
    flows.finish(files.length > 1);
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
