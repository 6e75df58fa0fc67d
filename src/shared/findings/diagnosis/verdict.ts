import { usesRuntime } from '../../analysis/matching/call-roles';
import { maxBy } from '../../base/lists';
import { addPathTotals, emptyTotals, sumByRegion } from '../../index/path-totals';
import { formatRoughShare, formatSeconds, formatShare } from '../../text/format';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import type { Context } from '../context';
import { deviceVerdict } from '../devices/device-verdict';
import type { Observation } from '../finding';

/** The parallel efficiency from which a run without other findings is healthy. */
const HEALTHY = 0.85;

/** The region with most exclusive time, of those that pass a test. `ticks` is by call path. */
function costliest({ input: { trace } }: Context, ticks: Float64Array, counts: (region: RegionIndex) => boolean) {
  const { exclusive } = sumByRegion(trace.callTree, trace.definitions.regions.length, ticks);
  const region = exclusive.reduce(
    (top, own, other) => (own > (exclusive[top] ?? 0) && counts(other) ? other : top),
    NONE,
  );
  return { region, ticks: exclusive[region] ?? 0 };
}

/** By call path. A lane that lies under a thread can say what the thread does in a state, as StarPU's name its tasks. */
function ticksOnLanes({ input: { trace, spent } }: Context): Float64Array {
  const { locations } = trace.definitions;
  const totals = emptyTotals(trace.callTree);
  for (const { location } of spent.threads)
    for (
      let lane = location + 1;
      locations[lane]?.kind === 'lane' && locations[lane].rank === locations[location].rank;
      lane++
    )
      addPathTotals(trace, lane, spent.range, totals);
  return totals.exclusive;
}

function hottestFunction(context: Context): { region: number; sentence: string } {
  const { trace, spent } = context.input;
  const isWork = (region: RegionIndex) => !isRuntime(trace.definitions.regions[region]);
  const isFunction = (region: RegionIndex) => isWork(region) && context.isFunction(region);
  const isInState = !context.isFunction(costliest(context, spent.paths.total, isWork).region);
  const places = isInState ? [spent.paths.total, ticksOnLanes(context)] : [spent.paths.total];
  const { region, ticks } = maxBy(
    places.map((own) => costliest(context, own, isFunction)),
    ({ ticks }) => ticks,
  );
  if (region === NONE) return { region, sentence: '' };
  const whole = context.efficiency.threads > 1 ? `all ${context.unit} time` : 'the run';
  const cost = `${context.time(ticks)}, or ${context.share(ticks)} of ${whole}`;
  return { region, sentence: ` The costliest function is ${context.name(region)}, with ${cost}.` };
}

/** Where an inefficient run loses its time, or nothing. */
function costliestCall(context: Context): string {
  const { trace, spent } = context.input;
  const isCall = (region: RegionIndex) => isRuntime(trace.definitions.regions[region]) && context.isFunction(region);
  const { region, ticks } = costliest(context, spent.paths.total, isCall);
  if (!context.isNotable(ticks)) return '';
  return ` Of the calls into a runtime, ${context.name(region)} takes most: ${context.share(ticks)} of the time.`;
}

/** What to say of a run in which no fix gains anything. `blindSpot` is why the trace may hide a fault. */
export function verdict(context: Context, blindSpot: string | null): Observation {
  const { parallel, loadBalance, communication, unavailable, threads, useful } = context.efficiency;
  const hottest = hottestFunction(context);
  const ofDevices = deviceVerdict(context, blindSpot, hottest.sentence);
  if (ofDevices) return ofDevices;
  const doubt = usesRuntime(context.input.trace)
    ? blindSpot
    : 'The trace records no call that communicates or synchronises, and waiting may pass for computing.';
  if (parallel === null || useful === null || threads === 1) {
    return {
      kind: 'serialRun',
      title: 'No parallel work to judge',
      message: `${unavailable ?? 'The run has one CPU thread.'}${hottest.sentence}`,
      subject: context.subject(null, hottest.region),
      evidence: { panel: 'functions' },
    };
  }
  if (parallel >= HEALTHY && doubt) {
    return {
      kind: 'undecided',
      title: 'The trace cannot show whether this run is healthy',
      message: `${doubt} Apart from that no fault was found, and parallel efficiency is ${formatShare(parallel)}.${hottest.sentence}`,
      subject: context.subject(null, hottest.region),
      evidence: { panel: 'health' },
    };
  }
  if (parallel >= HEALTHY) {
    const doubtful =
      context.missesWaiting || context.input.health.issues.some(({ severity }) => severity === 'warning');
    const ticks = context.waiting.main;
    const waves = context.input.found.unavailable ? '' : ' There is no idle wave.';
    const waiting = ticks > 0 ? `, and waiting takes ${context.share(ticks)} of all ${context.unit} time` : '';
    return {
      kind: 'healthy',
      title: doubtful ? 'This run looks healthy, as far as the trace shows' : 'This run is healthy',
      message: `Parallel efficiency is ${formatShare(parallel)}${waiting}.${waves}${hottest.sentence}`,
      subject: context.subject(null, hottest.region),
      evidence: { panel: 'efficiency' },
    };
  }
  // Threads that differ while nobody waits may simply have different jobs.
  const showsWaiting =
    context.input.trace.definitions.isProfile ||
    blindSpot ||
    context.isNotable(context.waiting.main + context.waiting.finalize.ticks);
  const factor = !(loadBalance !== null && loadBalance < (communication ?? 1))
    ? `Even the busiest ${context.unit} computes only ${formatShare(communication ?? 0)} of the time`
    : showsWaiting
      ? `Work is spread unevenly: ${context.who(useful.busiest)} computes for ${formatSeconds(useful.most)}, against a mean of ${formatSeconds(useful.mean)}`
      : `The ${context.unit}s are active for different times, but the trace shows next to no waiting between them, so they may have different jobs`;
  return {
    kind: 'inefficiency',
    title: `Parallel efficiency is ${formatShare(parallel)}`,
    message: `${factor}. ${doubt ? `${doubt} So it cannot show why.` : 'No single fix was found that would change much.'}${costliestCall(context) || hottest.sentence}`,
    evidence: { panel: 'efficiency' },
  };
}

/** The first call of each function takes up to a millisecond to load code and open connections. */
const SHORTEST_SECONDS = 1e-3;
/** With so many calls for each thread, the first ones no longer decide. */
const ENOUGH_CALLS = 30;

/** What to say of a run that is over before it has warmed up, or null if it is longer. */
export function tooShort(context: Context): Observation | null {
  const { trace, communication, phases } = context.input;
  const { runtime, efficiency } = context;
  const isShort =
    trace.seconds(runtime) < SHORTEST_SECONDS && communication.calls.length < ENOUGH_CALLS * efficiency.threads;
  // A trace that was cut from a long run has no start-up, and is warm.
  if (!isShort || phases.main.from - phases.whole.from <= runtime || trace.definitions.isProfile) return null;
  return {
    kind: 'undecided',
    title: 'The run is too short to judge',
    message: `Only ${context.time(runtime)} pass between MPI_Init and MPI_Finalize. So few calls show mostly what the first use of each function costs.`,
    advice: 'Record a run that does more work.',
    evidence: { range: context.interval(phases.main) },
  };
}

export function withoutGains(doubt: string): Observation {
  return {
    kind: 'undecided',
    title: 'No gains can be given',
    message: `${doubt} So the findings rest on the measured times alone, and their order is uncertain.`,
    evidence: { panel: 'health' },
  };
}

/** On memory-bound nodes, ranks that fall out of step compute faster, which can outweigh their waiting. */
export function desynchronisationFindings(context: Context): Observation[] {
  const { desynchronisation } = context.input.iterationSummary;
  if (!desynchronisation) return [];
  const { node, computeSpeedUp, gainedSeconds } = desynchronisation;
  return [
    {
      kind: 'desynchronisation',
      title: 'Ranks compete for a resource of their node',
      message: `On ${node}, ranks compute ${formatRoughShare(computeSpeedUp - 1)} faster when they are out of step. Being so ${gainedSeconds < 0 ? 'lost' : 'gained'} that node ${formatSeconds(Math.abs(gainedSeconds))} of runtime.`,
      advice: 'That is typical of code bound by memory bandwidth, where a barrier can make the run slower.',
      evidence: { panel: 'concurrency' },
    },
  ];
}
