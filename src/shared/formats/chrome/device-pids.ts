import { copyName, type DeviceEvents } from '../gpu/device-events';
import { Kind } from '../sorting/records';
import { filterRecords, moveRecords } from '../sorting/rewrite';
import { type Track, UnsortedProcess } from '../sorting/unsorted-trace';
import type { Pid, Rows } from './rows';
import { readXlaPids } from './xla-pids';

// Some tools give each device, each API or each tensor a pid, although the file holds one process.

const nameOf = ({ process }: Pid) => process.name;
const threadsOf = (pid: Pid) => [...pid.threads.values()];

/** Reads a thread's slices again, as kernels or, if `nameOfCopy` gives a name, as copies. */
function makeStream(
  events: DeviceEvents,
  track: Track,
  name: string,
  nameOfCopy: (name: string) => string | null,
): void {
  const { unsorted } = events;
  Object.assign(track, { name, kind: 'stream' });
  filterRecords(unsorted, track, (records, row) => {
    if (records.kind(row) === Kind.attribute) records.clearOwner(row);
    if (records.kind(row) !== Kind.slice) return true;
    const { name } = unsorted.definitions.regions[records.a(row)];
    const copy = nameOfCopy(name);
    if (copy) events.addCopy(track, copy, records.time(row), records.value(row), null);
    else events.addKernel(track, name, records.time(row), records.value(row), null);
    return false;
  });
}

function nameOfRocprofCopy(name: string): string | null {
  const [, from, to] = /^Copy(Host|Device)To(Host|Device)/.exec(name) ?? [];
  return from ? copyName(`${from[0]}to${to[0]}`, from, to) : /^FillBuffer$/.test(name) ? 'Memset (Device)' : null;
}

/** rocprof, before its version 3. A thread appears once for each API that it calls. */
function readRocprofPids(events: DeviceEvents, pids: Pid[]): boolean {
  const apis = pids.filter((pid) => /^(CPU (HIP|HSA|KFD) API|Markers and Ranges)$/.test(nameOf(pid)));
  const devices = pids.filter((pid) => /^GPU\d+$/.test(nameOf(pid)));
  const copies = pids.filter((pid) => nameOf(pid) === 'COPY');
  if (devices.length === 0 || apis.length + copies.length === 0) return false;
  for (const pid of devices)
    for (const [queue, track] of pid.threads)
      makeStream(events, track, `GPU ${nameOf(pid).slice('GPU'.length)}, queue ${queue}`, nameOfRocprofCopy);
  // The file does not say which device a copy is for.
  const used = devices.find((pid) => threadsOf(pid).some(({ count }) => count > 0)) ?? devices[0];
  for (const track of copies.flatMap(threadsOf))
    makeStream(
      events,
      track,
      `GPU ${nameOf(used).slice('GPU'.length)}, copies`,
      (name) => nameOfRocprofCopy(name) ?? name,
    );
  // Launches are flows from HIP's threads, so those are the ones that stay.
  const threads = new Map<number, Track>();
  for (const pid of apis.sort(
    (one, other) => Number(nameOf(other).includes('HIP')) - Number(nameOf(one).includes('HIP')),
  ))
    for (const [tid, track] of pid.threads) {
      const known = threads.get(tid);
      if (known) moveRecords(events.unsorted, track, known);
      else threads.set(tid, track);
    }
  for (const pid of pids.filter((pid) => nameOf(pid).startsWith('GPU Barriers'))) makeLanes(pid);
  return true;
}

/** PyTorch's autograd profiler, before Kineto. The tid of a device's operator is the device. */
function readAutogradPids(events: DeviceEvents, pids: Pid[]): boolean {
  const devices = pids.find(({ text }) => text === 'CUDA functions');
  for (const [device, track] of devices?.threads ?? []) makeStream(events, track, `GPU ${device}`, () => null);
  return devices !== undefined;
}

function makeLanes(pid: Pid): void {
  for (const track of threadsOf(pid))
    Object.assign(track, { name: nameOf(pid), kind: 'lane', order: pid.process.order });
}

/** Horovod's timeline is one rank's, with a pid for each tensor. */
function readHorovodPids(rows: Rows, names: string[]): boolean {
  if (!names.some((name) => /^NEGOTIATE_(ALL(REDUCE|GATHER|TOALL)|BROADCAST|ADASUM|REDUCESCATTER)$/.test(name)))
    return false;
  for (const pid of rows.pids) makeLanes(pid);
  return true;
}

/** `names` are all that the file's events have. True if the file is XLA's, whose process may run several replicas. */
export function joinDevicePids(events: DeviceEvents, rows: Rows, names: string[]): boolean {
  const { pids } = rows;
  const isXla = readXlaPids(events, pids);
  if (isXla || readRocprofPids(events, pids) || readAutogradPids(events, pids) || readHorovodPids(rows, names)) {
    const process = new UnsortedProcess('Process');
    for (const track of rows.tracks) track.process = process;
  }
  return isXla;
}
