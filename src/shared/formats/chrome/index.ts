import { sumOf } from '../../base/lists';
import { readBatches } from '../bytes/batches';
import { type Format, nameWithin, recogniseByHead, textOf, unpackedSize } from '../format';
import { DeviceLinks } from '../gpu/device-links';
import { ProcessGroups } from '../gpu/process-groups';
import { Flows } from '../sorting/flows';
import { joinFiles, rankByFileNames, reportMissingRanks } from '../sorting/rank-files';
import { compareNames, type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedProcess, UnsortedTrace } from '../sorting/unsorted-trace';
import { startsWithEvent } from './container';
import { FileReader, type Run } from './file-reader';
import { scan } from './scan';

/** Arguments outnumber events many times over, so only traces up to this size keep them. */
const ARGUMENT_BYTES = 100e6;

const ENDING = /(\.pt\.trace)?\.(json|jsonl|ndjson)(\.gz)?$/i;

/** How `writeChrome` begins. */
const OWN_START =
  /^\{"displayTimeUnit":"ns",.*"traceEvents":\[\n\{"ph":"M","name":"process_name","pid":(\d+),.*\n\{"ph":"M","name":"process_sort_index","pid":\1,/;

export function isTraceJson(head: Uint8Array): boolean {
  const text = textOf(head).trimStart();
  if (text.startsWith('[')) return /^\[[\s,]*\{.*"ph"\s*:/s.test(text);
  // Other keys may come first, and be long.
  const keys = /"(traceEvents|distributedInfo|deviceProperties|systemTraceEvents|stackFrames)"\s*:/;
  return text.startsWith('{') && (keys.test(text) || startsWithEvent(text));
}

/** A file from the PyTorch profiler is one rank. */
function rankProfilerFiles(unsorted: UnsortedTrace, readers: FileReader[]): void {
  const ranks = new Map<number, UnsortedProcess>();
  readers.sort((one, other) => (one.rank ?? Infinity) - (other.rank ?? Infinity) || compareNames(one.name, other.name));
  for (const [order, { rows, rank, name }] of readers.entries()) {
    // A profiler schedule writes a file for each of a rank's cycles.
    const process =
      ranks.get(rank ?? -1) ?? new UnsortedProcess(rank === null ? name.replace(ENDING, '') : `Rank ${rank}`, order);
    process.rankNumber = rank;
    if (rank !== null) ranks.set(rank, process);
    rows.merge(process);
  }
  reportMissingRanks(unsorted, [...ranks.keys()], readers.find(({ jobSize }) => jobSize)?.jobSize);
}

export const chrome: Format<SortedPlan> = {
  name: 'Chrome JSON',
  recognise: recogniseByHead(isTraceJson),
  isOwnOutput: (head) => OWN_START.test(textOf(head)),
  rankFiles: { ending: ENDING, needRankNames: false },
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
      readers[file] ??= new FileReader(run, nameWithin(source, source.files[file]));
      readers[file].read(batch);
    });
    for (const reader of readers) reader.finish();
    joinFiles(unsorted, source, readers);
    if (!keepsArguments && readers.some(({ hasArguments }) => hasArguments))
      unsorted.defect('argumentsLeftOut', readers[0].name);
    const isPyTorch = readers.some((reader) => reader.isPyTorch);
    if (isPyTorch) unsorted.definitions.creator = 'PyTorch profiler';
    const profiled = readers.filter((reader) => reader.isPyTorch);
    rankProfilerFiles(unsorted, profiled);
    const others = readers.filter((reader) => !reader.isPyTorch);
    if (others.length > 0) rankByFileNames(unsorted, others, ENDING, profiled.length);
    for (const { pipeline } of others) pipeline.finish();
    run.flows.finish(readers.length > 1 && !isPyTorch);
    run.links.finish();
    run.groups.finish();
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
