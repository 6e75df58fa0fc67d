import { maxOf, sumOf } from '../../base/lists';
import { readBatches } from '../bytes/batches';
import { baseName, type Format, HEAD_BYTES, textOf, unpackedSize } from '../format';
import { DeviceLinks } from '../gpu/device-links';
import { ProcessGroups } from '../gpu/process-groups';
import { Flows } from '../sorting/flows';
import { compareNames, type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedProcess, UnsortedTrace } from '../sorting/unsorted-trace';
import { FileReader, type Run } from './file-reader';
import { scan } from './scan';

/** Arguments outnumber events many times over, so only traces up to this size keep them. */
const ARGUMENT_BYTES = 100e6;

export function isTraceJson(head: Uint8Array): boolean {
  const text = textOf(head).trimStart();
  if (text.startsWith('[')) return /^\[[\s,]*\{.*"ph"\s*:/s.test(text);
  // Other keys may come first, and be long.
  const keys = /"(traceEvents|distributedInfo|deviceProperties|systemTraceEvents|stackFrames)"\s*:/;
  return text.startsWith('{') && keys.test(text);
}

/** Each file has its own pids. A file with one, or from the PyTorch profiler, is one rank. */
function rankFiles(readers: FileReader[]): void {
  const ranks = new Map<number, UnsortedProcess>();
  let order = 0;
  readers.sort((one, other) => (one.rank ?? Infinity) - (other.rank ?? Infinity) || compareNames(one.name, other.name));
  for (const { rows, rank, name, isPyTorch } of readers) {
    const stem = name.replace(/(\.pt\.trace)?\.json(\.gz)?$/i, '');
    if (isPyTorch) {
      // A profiler schedule writes a file for each of a rank's cycles.
      const process = ranks.get(rank ?? -1) ?? new UnsortedProcess(rank === null ? stem : `Rank ${rank}`, order++);
      process.rankNumber = rank;
      if (rank !== null) ranks.set(rank, process);
      rows.merge(process);
    } else if (readers.length > 1) {
      const { processes } = rows;
      for (const process of processes.sort((one, other) => Math.sign(one.order - other.order))) {
        process.name = processes.length === 1 ? stem : `${stem}, ${process.name}`;
        process.order = order++;
      }
    }
  }
}

function alignClocks(readers: FileReader[]): void {
  const timed = readers.filter(({ clock }) => Number.isFinite(clock.origin));
  const origins = timed.map(({ clock, baseNanoseconds }) => BigInt(clock.origin) * 1000n + baseNanoseconds);
  for (const [index, { rows }] of timed.entries())
    for (const track of rows.tracks) track.shift = Number(origins[index] - origins[0]);
}

export const chrome: Format<SortedPlan> = {
  name: 'Chrome JSON',

  recognise({ path, entries, head }, files) {
    if (!entries) return isTraceJson(head) ? { path, files: [path] } : null;
    const traces = entries
      // Unpacking a file leaves both.
      .filter((name) => /\.json(\.gz)?$/i.test(name) && !(/\.gz$/.test(name) && entries.includes(name.slice(0, -3))))
      .map((name) => `${path}/${name}`)
      .filter((file) => files.status(file)?.isFolder === false && isTraceJson(files.head(file, HEAD_BYTES)));
    return traces.length > 0 ? { path, files: traces } : null;
  },

  scan,

  async prepare(source, preparation) {
    const { files, kernelPatterns } = preparation;
    const unsorted = new UnsortedTrace(chrome.name, preparation);
    const keepsArguments = sumOf(source.files, (path) => unpackedSize(files, path)) <= ARGUMENT_BYTES;
    const flows = new Flows(unsorted);
    const [groups, links] = [new ProcessGroups(unsorted), new DeviceLinks(unsorted, flows)];
    const run: Run = { unsorted, flows, groups, links, kernelPatterns, keepsArguments };
    const readers: FileReader[] = [];
    await readBatches(scan, source, preparation, (batch) => {
      const { file } = batch.note;
      readers[file] ??= new FileReader(run, baseName(source.files[file]));
      readers[file].read(batch);
    });
    for (const [index, reader] of readers.entries()) {
      reader.finish();
      for (const track of reader.rows.tracks) track.file = index;
    }
    if (!keepsArguments && readers.some(({ hasArguments }) => hasArguments))
      unsorted.defect('argumentsLeftOut', readers[0].name);
    const isPyTorch = readers.some((reader) => reader.isPyTorch);
    if (isPyTorch) unsorted.definitions.creator = 'PyTorch profiler';
    rankFiles(readers);
    alignClocks(readers);
    run.flows.finish(readers.length > 1 && !isPyTorch);
    run.links.finish();
    run.groups.finish(maxOf(readers.map(({ jobSize }) => jobSize)));
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
