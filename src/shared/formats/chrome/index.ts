import { sumOf } from '../../base/lists';
import { readBatches } from '../bytes/batches';
import { type Format, nameWithin, recogniseByHead, textOf, unpackedSize } from '../format';
import { DeviceEvents } from '../gpu/device-events';
import { devicesOfThreads, splitIntoReplicas } from '../gpu/device-ranks';
import { joinFiles, rankByFileNames } from '../sorting/rank-files';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { startsWithEvent } from './container';
import { closePauses, holdCycles, joinCycles } from './cycles';
import { joinDevicePids } from './device-pids';
import { FileReader, type Run } from './file-reader';
import { rankProfiledProcesses } from './profiler-ranks';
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

/** For the files that the PyTorch profiler did not write. */
function rankOtherFiles(events: DeviceEvents, readers: FileReader[], firstOrder: number): void {
  const ofXla = readers.filter(({ rows, names }) => joinDevicePids(events, rows, names));
  const deviceOfThread = ofXla.length > 0 ? devicesOfThreads(events) : new Map();
  for (const { tracks } of ofXla) splitIntoReplicas(tracks, deviceOfThread);
  rankByFileNames(events.unsorted, readers, ENDING, firstOrder);
  for (const { pipeline } of readers) pipeline.finish();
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
    const events = new DeviceEvents(unsorted, kernelPatterns);
    const { flows, groups, links } = events;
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
    const freeOrder = rankProfiledProcesses(unsorted, profiled, links, ENDING);
    const others = readers.filter((reader) => !reader.isPyTorch);
    if (others.length > 0) rankOtherFiles(events, others, freeOrder);
    const hasCycles = holdCycles(profiled);
    if (hasCycles) closePauses(unsorted, readers);
    flows.finish(readers.length > 1 && !isPyTorch);
    events.finish();
    if (hasCycles) joinCycles(unsorted, profiled);
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
