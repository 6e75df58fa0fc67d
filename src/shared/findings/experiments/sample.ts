import { boundariesOf } from '../../analysis/iterations/iterations-layer';
import { defineQuery } from '../../analysis/layer';
import { Analysis } from '../../analysis/runner/analysis';
import { maxBy, sumOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { median } from '../../base/statistics';
import { excerptOf } from '../../convert/excerpt';
import { playback } from '../../convert/playback';
import { indexInMemory } from '../../index/memory-index';
import { Random } from '../../simulation/noise';
import { MeasuredRun, needsWithoutFit } from '../../simulation/replay/measured-run';
import type { LocationIndex, Rank, TimeRange } from '../../trace/definitions';
import type { Context } from '../context';
import { NOTABLE } from '../finding';

/** A stretch of the run, which may begin and end at another time on each rank. It stands for `weight` times its length. */
interface Window {
  rangeOf(rank: Rank): TimeRange;
  weight: number;
}

/** Fewer cannot tell a steady imbalance from noise, so a very wide run gets this many, whatever they cost. */
const LEAST_ITERATIONS = 8;
/** An iteration that takes this many times as long as most does something else too, such as writing a checkpoint. */
const LONG_ITERATION = 1.5;
/** A long iteration is replayed with so many on each side, in which its effect spreads. */
const MARGIN = LEAST_ITERATIONS / 2;

/** The middle of a range, if that is longer than `longest`. */
function middleOf({ from, to }: TimeRange, longest: number): Window {
  const cut = Math.floor(Math.max(0, to - from - longest) / 2);
  return { rangeOf: () => ({ from: from + cut, to: to - cut }), weight: (to - from) / (to - from - 2 * cut) };
}

/** Which iterations to replay, from `first` up to `end`: so many in a row, and the longest one if those lack its like. */
function iterationsToReplay(lengths: Float64Array, wanted: number): { first: number; end: number; weight: number }[] {
  const count = lengths.length;
  const usual = median(lengths);
  const surplus = lengths.map((ticks) => (ticks > LONG_ITERATION * usual ? ticks - usual : 0));
  const sumIn = (values: Float64Array, first: number, end: number) => sumOf(values.subarray(first, end));
  const missed = (first: number) => sumOf(surplus) - (count / wanted) * sumIn(surplus, first, first + wanted);
  // Of a few places, that whose share of long iterations is most like that of the whole run.
  const places = [0.5, 0.35, 0.65, 0.2, 0.8].map((place) => Math.floor(place * (count - wanted)));
  const first = maxBy(places, (place) => -Math.abs(missed(place)));
  const chosen = [];
  let left = sumOf(lengths);
  if (missed(first) > NOTABLE * left) {
    const long = maxBy([...surplus.keys()], (index) => surplus[index]);
    const around = { first: Math.max(0, long - MARGIN), end: Math.min(count, long + MARGIN + 1) };
    const weight = missed(first) / sumIn(surplus, around.first, around.end);
    chosen.push({ ...around, weight });
    left -= weight * sumIn(lengths, around.first, around.end);
  }
  if (left > 0) chosen.push({ first, end: first + wanted, weight: left / sumIn(lengths, first, first + wanted) });
  return chosen;
}

/** So many times stand for those of all calls. */
const CALLS_LOOKED_AT = 10_000;

/** The times of a spread of the run's calls, ascending. They show where its events are dense. */
function timesOfCalls({ input: { communication, phases } }: Context): Float64Array {
  const { length, enter } = communication.calls;
  const random = new Random(0, 0);
  return new Float64Array(Math.min(length, CALLS_LOOKED_AT))
    .map(() => enter[Math.floor(random.next() * length)])
    .filter((time) => time >= phases.main.from && time <= phases.main.to)
    .sort();
}

/** For a run without iterations: its middle, and its start and end if those are quiet, as set-up and a long last task are. */
function irregularWindows(context: Context, share: number): Window[] {
  const { main } = context.input.phases;
  const times = timesOfCalls(context);
  const edge = Math.floor((share / 2) * times.length);
  const isQuiet = (length: number) => length > (share / 2 + NOTABLE) * context.runtime;
  const from = isQuiet(times[edge] - main.from) ? times[edge] : main.from;
  const to = isQuiet(main.to - times[times.length - 1 - edge]) ? times[times.length - 1 - edge] : main.to;
  return [
    middleOf({ from: main.from, to: from }, Infinity),
    middleOf({ from, to }, share * (to - from)),
    middleOf({ from: to, to: main.to }, Infinity),
  ].filter(({ weight }) => weight > 0);
}

/** Some of the iterations, and what precedes and follows them. Each window has about `share` of the events. */
function windowsOf(context: Context, share: number): Window[] {
  const { trace, iterations, phases } = context.input;
  const { main } = phases;
  const { count } = iterations;
  const boundaries = trace.definitions.processes.map((_, rank) => boundariesOf(iterations, rank));
  const wanted = Math.max(LEAST_ITERATIONS, Math.floor(share * count));
  if (boundaries.some(({ length }) => length !== count + 1) || wanted >= count) return irregularWindows(context, share);

  const clamped = (time: number) => Math.min(main.to, Math.max(main.from, time));
  const between = (first: number, end: number, weight: number): Window => ({
    rangeOf: (rank) => ({
      from: clamped(boundaries[rank][first] ?? main.from),
      to: clamped(boundaries[rank][end] ?? main.to),
    }),
    weight,
  });
  // An iteration ends with its last rank.
  const ends = boundaries[0].map(clamped);
  for (const own of boundaries)
    for (let index = 0; index <= count; index++) ends[index] = Math.max(ends[index], clamped(own[index]));
  const times = timesOfCalls(context);
  const outside = (range: TimeRange, whole: Window): Window[] => {
    const length = range.to - range.from;
    if (length < NOTABLE * context.runtime) return [];
    const own = (firstAbove(times, range.to) - firstAbove(times, range.from)) / times.length;
    return [own <= share ? whole : middleOf(range, (length * share) / own)];
  };
  const lengths = ends.slice(1).map((end, index) => end - ends[index]);
  return [
    ...outside({ from: main.from, to: ends[0] }, between(-1, 0, 1)),
    ...iterationsToReplay(lengths, wanted).map(({ first, end, weight }) => between(first, end, weight)),
    ...outside({ from: ends[count], to: main.to }, between(count, count + 1, 1)),
  ];
}

const measuredRun = defineQuery({ needs: needsWithoutFit, run: (input) => new MeasuredRun(input) });

/** Small traces that together stand for a large one. Each has about so many events. */
export function samplesOf(context: Context, events: number): { measured: MeasuredRun; weight: number }[] {
  const { trace, communication } = context.input;
  return windowsOf(context, events / trace.events).map(({ rangeOf, weight }) => {
    const rangeAt = (location: LocationIndex) => rangeOf(trace.definitions.locations[location].rank);
    const excerpt = excerptOf(trace, communication, {}, rangeAt);
    const sample = indexInMemory(
      { ...excerpt.definitions, markers: [] },
      (location, sink) => playback(trace, communication, { ...excerpt, range: rangeAt(location) })(location, sink),
      {},
      trace.callTree,
    );
    // Its times are corrected already.
    return { measured: new Analysis(sample, { clockCorrection: false }).query(measuredRun, {}), weight };
  });
}
