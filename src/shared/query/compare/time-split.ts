import { type Both, both } from '../../analysis/compare/names';
import type { Run } from '../../analysis/compare/run';
import { Coverage } from '../../analysis/device-time/coverage';
import { stretchesIn } from '../../analysis/device-time/marked-calls';
import { ActivityKind, activitiesIn, locationsOf } from '../../analysis/devices/activities';
import { activitiesOfRank } from '../../analysis/devices/device-work-layer';
import { hostThreadsOf, onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { markPaths } from '../../analysis/matching/call-roles';
import type { Waits } from '../../analysis/waits/waits';
import { groupBy, grouped, sumOf } from '../../base/lists';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { deviceOfStream } from '../../trace/devices';
import { isRuntime } from '../../trace/regions';
import { RowWindow } from '../../trace/row-window';

type Span = [from: Ticks, to: Ticks];

const waitsOn = ({ first, start, end }: Waits, locations: LocationIndex[]): Span[] =>
  locations.flatMap((location) =>
    Array.from({ length: first[location + 1] - first[location] }, (_, at): Span => {
      const wait = first[location] + at;
      return [start.get(wait), end.get(wait)];
    }),
  );

/** The same ticks, each in only one span. */
function withoutOverlaps(spans: Span[]): Span[] {
  const seen = new Coverage();
  return spans.sort((one, other) => one[0] - other[0]).map(([from, to]) => [to - seen.add(from, to), to]);
}

const ticksWithin = (spans: Span[], coverage: Coverage) => sumOf(spans, ([from, to]) => coverage.within(from, to));
const ticksOutside = (spans: Span[], coverage: Coverage) =>
  sumOf(spans, ([from, to]) => to - from) - ticksWithin(spans, coverage);

/** The ticks in which ranks paused, outside any call of a runtime, for what a helper such as Gloo's communicated. */
function handedOffTime({ trace, waits, handOffs }: Run, inRuntime: Uint8Array) {
  const { locations, processes } = trace.definitions;
  const paused = [...handOffs.waitThread.keys()].filter((row) => handOffs.waitThread[row] !== NONE);
  const sums = { runtime: 0, waiting: 0 };
  for (const [rank, rows] of grouped(paused, (row) => locations[handOffs.waitThread[row]].rank)) {
    const { main } = hostThreadsOf(trace)[rank];
    const pauses = withoutOverlaps(rows.map((row) => [handOffs.waitStart[row], handOffs.waitEnd[row]]));
    const others = locationsOf(processes[rank]).filter((location) => location !== main);
    const inCalls = stretchesIn(trace, main, inRuntime).filter(([, , location]) => location === main);
    sums.runtime += ticksOutside(pauses, Coverage.of(inCalls));
    sums.waiting += ticksWithin(pauses, Coverage.of(waitsOn(waits, others)));
  }
  return sums;
}

/** On the mean rank's main thread. `transfer` is all time in a parallel runtime that is not waiting. */
function splitOfRanks(run: Run) {
  const { trace, waits, phases } = run;
  const { from, to } = phases.main;
  const { processes } = trace.definitions;
  const inRuntime = markPaths(trace, isRuntime);
  const totals = emptyTotals(trace.callTree);
  const window = new RowWindow({ start: waits.start, end: waits.end });
  const handedOff = handedOffTime(run, inRuntime);
  let { waiting } = handedOff;
  for (const [rank, { firstLocation, locationCount }] of processes.entries()) {
    if (locationCount === 0) continue;
    const main = hostThreadsOf(trace)[rank]?.main ?? firstLocation;
    addPathTotals(trace, main, phases.main, totals);
    const { start, end } = window.moveTo(waits.first[main], waits.first[main + 1]);
    for (let at = 0; at < window.length; at++)
      waiting += Math.max(0, Math.min(end[at], to) - Math.max(start[at], from));
  }
  const recorded = handedOff.runtime + sumOf(totals.exclusive, (ticks, path) => ticks * inRuntime[path]);
  // Waits are on corrected clocks, which may have stretched the calls that hold them.
  const runtime = Math.max(recorded, waiting);
  const mean = (ticks: number) => trace.seconds(ticks) / Math.max(1, processes.length);
  return {
    computation: trace.seconds(to - from) - mean(runtime),
    transfer: mean(runtime - waiting),
    waiting: mean(waiting),
  };
}

/** The ticks in which kernels waited for other ranks while their device computed nothing. */
function exposedWaiting({ trace, waits, deviceWork }: Run): number {
  const { locations, processes } = trace.definitions;
  const { start, end, kind, stream, location } = deviceWork.activities;
  const deviceOf = locations.map(deviceOfStream);
  const devices = processes.flatMap((_, rank) =>
    groupBy(activitiesIn(activitiesOfRank(deviceWork, rank)), (activity) => deviceOf[stream[activity]]),
  );
  return sumOf(devices, (own) => {
    const computing = new Coverage();
    for (const activity of own)
      if (kind[activity] === ActivityKind.compute) computing.add(start[activity], end[activity]);
    const waiting = waitsOn(waits, [...new Set(own.map((activity) => location[activity]))]);
    return ticksOutside(withoutOverlaps(waiting), computing);
  });
}

/** On the mean device. It waits while it is idle, and while its kernels only wait for other ranks. */
function splitOfDevices(run: Run) {
  const { trace, deviceTime, phases } = run;
  const { devices } = deviceTime;
  const exposed = sumOf(devices, ({ exposedCommunication, exposedCopy }) => exposedCommunication + exposedCopy);
  const computation = sumOf(devices, ({ compute }) => compute) / devices.length;
  const transfer = Math.max(0, exposed - trace.seconds(exposedWaiting(run))) / devices.length;
  const waiting = Math.max(0, trace.seconds(phases.main.to - phases.main.from) - computation - transfer);
  return { computation, transfer, waiting };
}

const lacksPartners = ({ counts }: Run) =>
  counts.unmatchedSends + counts.unmatchedReceives + counts.unmatchedCollectives + counts.silentFunctions.length > 0;

/**
 * The seconds of the main phase, in three parts that add up to it whatever the number of ranks. A host that only drives
 * devices says little about where the time goes, so there the parts are those of the devices.
 */
export function timeSplit(runs: Both<Run>) {
  const onDevices = runs.every(({ trace, deviceTime }) => deviceTime.devices.length > 0 && onlyDrivesDevices(trace));
  const splits = runs.map(onDevices ? splitOfDevices : splitOfRanks);
  return {
    of: onDevices ? ('device' as const) : ('rank' as const),
    /** Whether some communication has no known partner, so that `transfer` holds the waiting in it. */
    hidesWaiting: runs.some(lacksPartners),
    computation: both((side) => splits[side].computation),
    transfer: both((side) => splits[side].transfer),
    waiting: both((side) => splits[side].waiting),
  };
}
