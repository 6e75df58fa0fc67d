import { boundariesOf, iterationCountOf } from '../../analysis/iterations/iterations-layer';
import { maxOf, minOf, sumOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { median } from '../../base/statistics';
import type { Trace } from '../../index/trace';
import { Random } from '../../simulation/noise';
import type { LocationIndex, Rank, TimeRange } from '../../trace/definitions';
import { NOTABLE } from '../finding';
import { type Cuts, cutsAtCommonCall } from './common-call';
import { workDrifts } from './drift';
import type { Sampled } from './sample-needs';
import { someRanks } from './some-ranks';
import { iterationsToReplay, LEAST_ITERATIONS, LONG_ITERATION } from './typical-iterations';

/** A stretch of the run, which may begin and end at another time on each rank. It stands for `weight` times its length. */
interface Window {
  rangeOf(rank: Rank): TimeRange;
  weight: number;
}

/** So many times stand for those of all events. */
const TIMES_LOOKED_AT = 10_000;
/** A run with more events than this for each call that can wait spends them elsewhere. */
const MOST_EVENTS_FOR_EACH_CALL = 100;
/** A run that changes is cut into so many stretches. Without iterations, it does if one has `UNEVEN` times the events of another. */
const STRETCHES = 4;
const UNEVEN = 1.5;
/** With fewer events for each location, a window is all edges. */
const LEAST_EVENTS_EACH = 100;

/** A spread of times, ascending, that are dense where the run's events are: those of its calls, or of its pages of steps. */
function typicalTimes({ trace, communication, phases }: Sampled): Float64Array {
  const { length, enter } = communication.calls;
  const random = new Random(0, 0);
  const ofPages = (location: LocationIndex) => {
    const { first, end } = trace.pagesOf(location, 'steps');
    return Array.from(trace.blockOf(location).pages.end.subarray(first, end));
  };
  const times =
    trace.events > MOST_EVENTS_FOR_EACH_CALL * length
      ? Float64Array.from(trace.definitions.locations.flatMap((_, location) => ofPages(location)))
      : new Float64Array(Math.min(length, TIMES_LOOKED_AT))
          .map(() => Math.floor(random.next() * length))
          .sort()
          .map((call) => enter.get(call));
  return times.filter((time) => time >= phases.main.from && time <= phases.main.to).sort();
}

/** The middle of a range that has at most `share` of the events, or all of it. */
function middleOf({ from, to }: TimeRange, times: Float64Array, share: number): Window {
  let cut = 0;
  const eventsWith = () => firstAbove(times, to - cut) - firstAbove(times, from + cut);
  while (eventsWith() > Math.max(1, share * times.length) && to - from - 2 * cut > 8)
    cut += Math.ceil((to - from - 2 * cut) / 8);
  return { rangeOf: () => ({ from: from + cut, to: to - cut }), weight: (to - from) / (to - from - 2 * cut) };
}

/** For a run without iterations. A quiet start or end, as with set-up or a long last task, is kept whole. */
function irregularWindows(run: Sampled, share: number): Window[] {
  const { main } = run.phases;
  const times = typicalTimes(run);
  const edge = Math.floor((share / 2) * times.length);
  const isQuiet = (length: number) => length > (share / 2 + NOTABLE) * (main.to - main.from);
  const from = isQuiet(times[edge] - main.from) ? times[edge] : main.from;
  const to = isQuiet(main.to - times[times.length - 1 - edge]) ? times[times.length - 1 - edge] : main.to;
  const cutInto = (count: number) =>
    Array.from({ length: count }, (_, at) => ({
      from: Math.round(from + ((to - from) * at) / count),
      to: Math.round(from + ((to - from) * (at + 1)) / count),
    }));
  const events = cutInto(STRETCHES).map((range) => firstAbove(times, range.to) - firstAbove(times, range.from));
  // One long window has less error at its edges than several short ones.
  const stretches = cutInto(maxOf(events) > UNEVEN * minOf(events) ? STRETCHES : 1);
  return [
    middleOf({ from: main.from, to: from }, times, 1),
    ...stretches.map((range) => middleOf(range, times, share / stretches.length)),
    middleOf({ from: to, to: main.to }, times, 1),
  ].filter(({ weight }) => weight > 0);
}

/** Null unless all ranks have equally many iterations. */
function cutsAtIterations({ trace, iterations }: Sampled): Cuts | null {
  const count = iterationCountOf(iterations, 0);
  if (trace.definitions.processes.some((_, rank) => iterationCountOf(iterations, rank) !== count)) return null;
  return {
    count: count + 1,
    allOf: (rank) => boundariesOf(iterations, rank),
    timeOf: (rank, cut) => iterations.boundaries.get(iterations.first[rank] + cut),
  };
}

/** By cut: when the last rank passes it. While the ranks are within a quarter of an iteration, some of them stand for all. */
function lastArrivals(trace: Trace, cuts: Cuts): Float64Array {
  const [first, last] = [Infinity, -Infinity].map((time) => new Float64Array(cuts.count).fill(time));
  const add = (rank: Rank) => {
    const own = cuts.allOf(rank);
    for (let cut = 0; cut < own.length; cut++) {
      first[cut] = Math.min(first[cut], own[cut]);
      last[cut] = Math.max(last[cut], own[cut]);
    }
  };
  const some = new Set(someRanks(trace));
  some.forEach(add);
  const iteration = (last[cuts.count - 1] - last[0]) / (cuts.count - 1);
  if (median(last.map((time, cut) => time - first[cut])) > iteration / 4)
    for (const rank of trace.definitions.processes.keys()) if (!some.has(rank)) add(rank);
  return last;
}

/** Some of the iterations, and what precedes and follows them. Each window has about `share` of the events. */
export function windowsOf(run: Sampled, share: number): Window[] {
  const { trace, communication, iterations, phases } = run;
  const { main } = phases;
  const cuts = cutsAtCommonCall(trace, communication.calls, LEAST_ITERATIONS / share) ?? cutsAtIterations(run);
  const count = (cuts?.count ?? 1) - 1;
  // The call may come several times in an iteration, or only in some.
  const least = Math.max(2, Math.round((LEAST_ITERATIONS * count) / (iterations.count || count)));
  const wanted = Math.max(least, Math.floor(share * count));
  const isTooCoarse =
    wanted >= count || wanted / count > 2 * Math.max(share, LEAST_ITERATIONS / (iterations.count || count));
  if (!cuts || count === 0 || isTooCoarse)
    return irregularWindows(
      run,
      Math.max(share, (LEAST_EVENTS_EACH * trace.definitions.processes.length) / trace.events),
    );

  const clamped = (time: number) => Math.min(main.to, Math.max(main.from, time));
  const between = (first: number, end: number, weight: number): Window => ({
    rangeOf: (rank) => ({
      from: first < 0 ? main.from : clamped(cuts.timeOf(rank, first)),
      to: end > count ? main.to : clamped(cuts.timeOf(rank, end)),
    }),
    weight,
  });
  const ends = lastArrivals(trace, cuts).map(clamped);
  let times: Float64Array | undefined;
  const lengths = ends.slice(1).map((end, index) => end - ends[index]);
  const outside: Window[] = [];
  let unsampled = 0;
  for (const [range, whole] of [
    [{ from: main.from, to: ends[0] }, between(-1, 0, 1)],
    [{ from: ends[count], to: main.to }, between(count, count + 1, 1)],
  ] as const) {
    const length = range.to - range.from;
    // What is short, or no longer than the usual distance between the calls, is like the rest.
    if (length < NOTABLE * (main.to - main.from) || length < LONG_ITERATION * median(lengths)) unsampled += length;
    else {
      times ??= typicalTimes(run);
      const middle = middleOf(range, times, share);
      outside.push(middle.weight > 1 ? middle : whole);
    }
  }
  const scale = 1 + unsampled / sumOf(lengths);
  const edges = Array.from({ length: STRETCHES + 1 }, (_, at) => Math.round((at * count) / STRETCHES));
  const quarters = edges.slice(1).map((end, at) => ({ first: edges[at], end }));
  const drifts =
    count >= STRETCHES * least &&
    workDrifts(
      trace,
      quarters.map(({ first, end }) => between(first, end, 1).rangeOf),
    );
  const stretches = drifts ? quarters : [{ first: 0, end: count }];
  const each = Math.max(least, Math.floor(wanted / stretches.length));
  const inside = stretches.flatMap((stretch) =>
    iterationsToReplay(lengths.subarray(stretch.first, stretch.end), each).map(({ first, end, weight }) =>
      between(stretch.first + first, stretch.first + end, weight * scale),
    ),
  );
  return [...inside, ...outside];
}
