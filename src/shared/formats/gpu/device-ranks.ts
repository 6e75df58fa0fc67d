import { groupBy, grouped, minOf } from '../../base/lists';
import { deviceOfStream } from '../../trace/devices';
import { SeveralTraces, type Source } from '../format';
import { joinFiles, type RankFile, rankByFileNames, reportMissingRanks } from '../sorting/rank-files';
import { type Track, UnsortedProcess } from '../sorting/unsorted-trace';
import type { DeviceEvents } from './device-events';

const isUsed = ({ count, isKept }: Track) => count > 0 || isKept;
const streamsAmong = (tracks: Track[]) => tracks.filter((track) => track.kind === 'stream' && isUsed(track));

/** By thread: the one device for which it launches work. Threads that launch for several are left out. */
export function devicesOfThreads({ links }: DeviceEvents): Map<Track, number> {
  const devices = new Map<Track, number>();
  for (const [thread, streams] of links.streamsByThread()) {
    const own = new Set([...streams].map(deviceOfStream));
    if (own.size === 1) devices.set(thread, [...own][0]);
  }
  return devices;
}

/**
 * For a process that runs a copy of the program on each of its devices, as JAX does. Each copy is a rank, with the
 * threads that launch its work. All other threads stay with the first.
 */
export function splitIntoReplicas(tracks: Track[], deviceOfThread: Map<Track, number>): void {
  const devices = [...new Set(streamsAmong(tracks).map(deviceOfStream))].sort((one, other) => one - other);
  if (devices.length < 2) return;
  const ranks = new Map(devices.map((device) => [device, new UnsortedProcess(`GPU ${device}`, device)]));
  for (const track of tracks) {
    const owner = track.under ?? track;
    const device = owner.kind === 'stream' ? deviceOfStream(owner) : deviceOfThread.get(owner);
    track.process = ranks.get(device ?? devices[0]) ?? track.process;
  }
}

/** A process whose devices communicate with each other, and are each driven by a thread of their own, holds replicas. */
export function splitCommunicating(events: DeviceEvents, tracks: Track[]): void {
  let deviceOfThread: Map<Track, number> | undefined;
  for (const own of groupBy(tracks, ({ process }) => process)) {
    const devices = new Set(own.filter((track) => events.communicating.has(track)).map(deviceOfStream));
    if (devices.size < 2 || own[0].process.rankNumber !== null) continue;
    deviceOfThread ??= devicesOfThreads(events);
    const threads = own.filter((track) => track.kind === 'thread' && isUsed(track));
    for (const thread of threads) devices.delete(deviceOfThread.get(thread) as number);
    if (devices.size === 0 || threads.length === 0) splitIntoReplicas(own, deviceOfThread);
  }
}

/** Launchers and data loaders are no ranks. Their threads become lanes of the first rank in their file, or else of all. */
function adoptHelpers(files: RankFile[]): void {
  const ranksOf = ({ tracks }: RankFile) =>
    tracks.filter((track) => isUsed(track) && (track.kind === 'stream' || track.process.rankNumber !== null));
  const ranks = new Set(files.flatMap(ranksOf).map(({ process }) => process));
  for (const file of ranks.size > 0 ? files : []) {
    const [first] = ranksOf(file).sort((one, other) => one.process.order - other.process.order);
    const helpers = file.tracks.filter(({ process }) => !ranks.has(process));
    for (const track of helpers) {
      track.name = `${track.process.name}, ${track.name}`;
      Object.assign(track, { kind: 'lane', process: first?.process ?? [...ranks][0] });
    }
    if (!first) file.tracks = [];
  }
}

/** Brings the files to one clock, and decides which ranks they hold and in what order. */
export function rankProcesses(events: DeviceEvents, source: Source, files: RankFile[], ending: RegExp): void {
  const { unsorted } = events;
  joinFiles(unsorted, source, files);
  splitCommunicating(events, unsorted.tracks);
  // Launchers give the ranks of a machine its devices in order. A stable sort keeps the pids of one device in theirs.
  const byProcess = [...grouped(unsorted.tracks.filter(isUsed), ({ process }) => process)]
    .map(([process, tracks]) => ({ process, device: minOf(streamsAmong(tracks).map(deviceOfStream)) }))
    .sort((one, other) => one.device - other.device || one.process.order - other.process.order);
  for (const [order, { process }] of byProcess.entries()) process.order = order;
  adoptHelpers(files);

  const processes = [...new Set(unsorted.tracks.filter(isUsed).map(({ process }) => process))];
  const stated = processes.flatMap(({ rankNumber }) => rankNumber ?? []);
  if (files.length > 1 && new Set(stated).size < stated.length) throw new SeveralTraces(source.path, source.files);
  rankByFileNames(unsorted, files, ending);
  if (stated.length === 0 || stated.length < processes.length) {
    // Sends and receives name their peers by number.
    if (processes.every(({ rankNumber }) => rankNumber === null))
      for (const [rank, process] of processes.sort((one, other) => one.order - other.order).entries())
        process.rankNumber = rank;
    return;
  }
  for (const process of processes)
    Object.assign(process, { name: `Rank ${process.rankNumber}`, order: process.rankNumber });
  reportMissingRanks(unsorted, stated, files.find(({ jobSize }) => jobSize)?.jobSize);
}
