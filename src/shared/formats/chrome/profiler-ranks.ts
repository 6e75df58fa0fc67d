import { grouped, maxBy, maxOf } from '../../base/lists';
import type { RankNumber } from '../../trace/definitions';
import { rankNumberIn } from '../../trace/rank-numbers';
import type { DeviceLinks } from '../gpu/device-links';
import { patternOf } from '../numbered-names';
import { reportMissingRanks } from '../sorting/rank-files';
import { compareNames } from '../sorting/sort-trace';
import { UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';
import type { FileReader } from './file-reader';
import { type Pid, streamsOf } from './rows';

/** A process's part of a file: its own pid first, if it has one, and then those of its devices. */
interface Recording {
  reader: FileReader;
  pids: Pid[];
  rank: RankNumber | null;
  name: string;
}

/** Ranks begin to record at slightly different calls, so the right host may know fewer launches than another. */
const LEAST_SHARE_OF_BEST = 0.8;

/** TensorBoard's handler names the file of each cycle after its worker and the time. */
const workerOf = (stem: string) => /^(.+)\.\d{10,}$/.exec(stem)?.[1];

/** Scripts that merge files put the rank into the pid, or into its name or label. */
const statedRank = ({ process, label, text }: Pid) =>
  process.rankNumber ?? rankNumberIn(`${process.name} ${label} ${text}`);

/**
 * Gives each device to a host. All ranks count their correlation ids alike, so often several hosts could have launched
 * a device's kernels. Then a host without a device comes first, and both go by the order of their pids.
 */
function splitMerged(reader: FileReader, hosts: Pid[], links: DeviceLinks): Recording[] {
  const recordings = hosts.map((host) => {
    const rank = statedRank(host);
    return { reader, pids: [host], rank, name: rank === null ? `Process ${host.text}` : `Rank ${rank}` };
  });
  const others = reader.rows.pids.filter((pid) => !hosts.includes(pid));
  const devices = others.filter((pid) => streamsOf(pid).length > 0);
  const launched = links.possibleLaunches(
    hosts.map(({ threads }) => [...threads.values()]),
    devices.map(streamsOf),
  );
  const named = (pid: Pid) => recordings.find(({ rank }) => rank !== null && rank === statedRank(pid));
  for (const [index, device] of devices.entries()) {
    const able = recordings.filter((_, host) => launched[index][host] >= LEAST_SHARE_OF_BEST * maxOf(launched[index]));
    (named(device) ?? maxBy(able, ({ pids }) => -pids.length)).pids.push(device);
  }
  for (const pid of others) if (!devices.includes(pid)) (named(pid) ?? recordings[0]).pids.push(pid);
  return recordings;
}

function recordingsIn(reader: FileReader, stem: string, links: DeviceLinks): Recording[] {
  const { rank, rows } = reader;
  const hosts = reader.hosts;
  if (hosts.length > 1) return splitMerged(reader, hosts, links);
  const pids = [...hosts, ...rows.pids.filter((pid) => pid !== hosts[0])];
  return [{ reader, pids, rank, name: rank === null ? (workerOf(stem) ?? stem) : `Rank ${rank}` }];
}

/** Whether two recordings are cycles of one process, between which its profiler paused. */
function areCycles(one: Recording, other: Recording): boolean {
  if (one.reader === other.reader || one.rank !== other.rank) return false;
  if (one.rank !== null) return true;
  const [first, second] = [one.reader, other.reader];
  const gap = Number((second.origin ?? 0n) - (first.origin ?? 0n));
  const follow = first.last <= second.first + gap || second.last + gap <= first.first;
  // In containers, all ranks may have one pid. Their files then overlap in time, or are named after them.
  const namesAgree =
    patternOf(first.name) === patternOf(second.name) && rankNumberIn(first.name) === rankNumberIn(second.name);
  return follow && namesAgree && first.hosts.length > 0 && one.pids[0].text === other.pids[0]?.text;
}

/** A process of the PyTorch profiler is one rank with its devices, in however many files it lies. Gives the first order that is free. */
export function rankProfiledProcesses(
  unsorted: UnsortedTrace,
  readers: FileReader[],
  links: DeviceLinks,
  ending: RegExp,
): number {
  const recordings = [...readers]
    .sort((one, other) => compareNames(one.name, other.name))
    .flatMap((reader) => recordingsIn(reader, reader.name.replace(ending, ''), links))
    .sort((one, other) => (one.rank ?? Number.MAX_VALUE) - (other.rank ?? Number.MAX_VALUE));
  const processes = new Map<Recording, UnsortedProcess>();
  const alike = grouped(recordings, ({ rank, pids }) => rank ?? pids[0]?.text);
  for (const [order, recording] of recordings.entries()) {
    const { reader, pids, rank, name } = recording;
    const cycles = (alike.get(rank ?? pids[0]?.text) ?? []).filter((other) => processes.has(other));
    const earlier = grouped(cycles, (cycle) => processes.get(cycle) as UnsortedProcess);
    const [known] = [...earlier].find(([, own]) => own.every((cycle) => areCycles(cycle, recording))) ?? [];
    const process = known ?? Object.assign(new UnsortedProcess(name, order), { rankNumber: rank });
    if (known && reader.hosts.length > 0 && earlier.get(known)?.[0].pids[0]?.text !== pids[0].text)
      unsorted.defect('severalRuns', reader.name);
    processes.set(recording, process);
    reader.rows.merge(process, pids);
  }
  const stated = recordings.flatMap(({ rank }) => rank ?? []);
  const { jobSize } = readers.find(({ jobSize }) => jobSize) ?? {};
  if (stated.length > 0) reportMissingRanks(unsorted, stated, jobSize);
  return recordings.length;
}
