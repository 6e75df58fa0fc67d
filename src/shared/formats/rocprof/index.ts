import { InputError } from '../../base/input-error';
import { groupBy, minOf } from '../../base/lists';
import { withWindow } from '../bytes/byte-window';
import { type Files, type Format, recogniseByHead, textOf } from '../format';
import { DeviceEvents } from '../gpu/device-events';
import { rankProcesses } from '../gpu/device-ranks';
import { type ProfiledFile, profiledFiles } from '../gpu/profiled-file';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { ProcessReader } from './process-reader';
import { type Step, Walker } from './walker';

const ENDING = /(_results)?\.json(\.gz)?$/i;
const PROCESSES = 'rocprofiler-sdk-tool';

/** Gives the name of the machine. */
async function readFile(events: DeviceEvents, file: ProfiledFile, files: Files): Promise<string> {
  const readers: ProcessReader[] = [];
  const walk = (stepOf: (reader: ProcessReader, walker: Walker) => Step) =>
    withWindow(files, file.path, file.progress, async (window) => {
      const report = (kind: 'damagedRecord' | 'truncatedFile') =>
        file.unsorted.defect(kind, `byte ${window.offset + window.at} of ${file.name}`);
      const walker = new Walker(window, () => report('damagedRecord'));
      let count = 0;
      const processes = walker.list(() => {
        readers[count] ??= new ProcessReader(events, file);
        return stepOf(readers[count++], walker)();
      });
      await window.skipByteOrderMark();
      const isWhole = await walker.object((key) => (key === PROCESSES ? processes : undefined))();
      if (!isWhole || window.isCut) report('truncatedFile');
    });
  await walk((reader, walker) => reader.firstPass(walker));
  if (readers.some(({ hasSkippedRecords }) => hasSkippedRecords))
    await walk((reader, walker) => reader.secondPass(walker));
  return readers[0]?.host ?? '';
}

/** Each machine counts from its own boot, and no file holds the time of day. So their processes are taken to start together. */
function alignMachines(machines: ProfiledFile[][]): void {
  if (machines.length < 2) return;
  for (const files of machines) {
    const first = BigInt(minOf(files.map(({ origin }) => Number(origin))));
    for (const file of files) if (file.origin !== null) file.origin -= first;
  }
  const [{ unsorted, name }] = machines[1];
  unsorted.defect('alignedByStart', name, machines.length);
}

export const rocprof: Format<SortedPlan> = {
  name: 'rocprofv3',
  recognise: recogniseByHead((head) => new RegExp(`^\\s*\\{\\s*"${PROCESSES}"\\s*:`).test(textOf(head))),
  rankFiles: { ending: ENDING, needRankNames: false },
  sideFiles: /_results\.(pftrace|otf2)$/i,

  async prepare(source, preparation) {
    const unsorted = new UnsortedTrace(rocprof.name, preparation);
    unsorted.definitions.creator = rocprof.name;
    const events = new DeviceEvents(unsorted, preparation.kernelPatterns);
    const hosts = new Map<ProfiledFile, string>();
    const files = profiledFiles(unsorted, source, preparation);
    for (const file of files) hosts.set(file, await readFile(events, file, preparation.files));
    if (unsorted.events === 0 && Object.keys(unsorted.defects).length === 0)
      throw new InputError(`${source.path} holds no kernels or calls; record them with "rocprofv3 --runtime-trace".`);
    alignMachines(
      groupBy(
        files.filter(({ origin }) => origin !== null),
        (file) => hosts.get(file),
      ),
    );
    rankProcesses(events, source, files, ENDING);
    events.finish();
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
