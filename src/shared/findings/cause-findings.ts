import { sharedPaths } from '../analysis/delays/shared-paths';
import { waitMetrics } from '../analysis/waits/metrics';
import { waitPatterns } from '../analysis/waits/waits';
import type { Disturbance } from '../analysis/waves/waves';
import { maxBy, sumOf } from '../base/lists';
import { formatRoughShare } from '../text/format';
import { type PathIndex, ROOT } from '../trace/call-tree';
import { NONE } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import { type CauseGroup, causeGroups, MOST } from './cause-groups';
import { type Context, capitalised } from './context';
import { costOf } from './delay-findings';
import type { Draft } from './finding';

/** One location stands out if it spends this much more than the mean. */
const STANDS_OUT = 1.05;
/** Chance does not put most of the blame on so few locations. */
const HANDFUL = 8;

/** A function's name, with that of its caller if it is called from several places. */
function placeOf(context: Context, path: PathIndex, shared: Int32Array): string {
  const { region, parent } = context.input.trace.callTree;
  const { regions } = context.input.trace.definitions;
  const name = context.name(region[path]);
  if (!region.some((other, at) => other === region[path] && shared[at] !== shared[path])) return name;
  let caller = parent[path];
  while (caller > ROOT && regions[region[caller]].paradigm !== 'user') caller = parent[caller];
  if (caller <= ROOT) caller = parent[path];
  return caller > ROOT && region[caller] !== region[path] ? `${context.name(region[caller])} › ${name}` : name;
}

/** Who spends most time in a path, against the mean over all threads. Null if nobody stands out. */
function slowestIn({ input: { spent } }: Context, path: PathIndex, shared: Int32Array) {
  const { total, most, mostLocation } = spent.paths;
  const same = [...shared.keys()].filter((other) => shared[other] === shared[path]);
  const top = maxBy(same, (row) => most[row]);
  const mean = sumOf(same, (other) => total[other]) / spent.threads.length;
  return most[top] > STANDS_OUT * mean ? { location: mostLocation[top], ticks: most[top], mean } : null;
}

function ofGroup(context: Context, group: CauseGroup, shared: Int32Array): Draft {
  const { trace, waits, communication, found, spent } = context.input;
  const { family, path, cost, main, culprits, wait } = group;
  const region = trace.callTree.region[path];
  // The root stands both for untraced code and for all outermost functions together.
  const single = main.path === path && (path !== ROOT || main.cost >= MOST * cost);
  const place = path === ROOT && !single ? 'many functions' : placeOf(context, path, shared);
  const largest = single
    ? ''
    : ` The largest part, ${formatRoughShare(main.cost / cost)}, comes from ${placeOf(context, main.path, shared)}.`;
  const call = context.name(trace.callTree.region[communication.calls.path[waits.call[wait]]]);
  const pattern = waitPatterns[waits.pattern[wait]];
  const waited = `${context.summed(cost)}, for instance in ${call} (${waitMetrics[pattern].label})`;
  const common = {
    cost,
    subject: { ...context.subject(culprits.length === 1 ? culprits[0] : null, region), path },
    evidence: context.evidenceOfWait(wait),
  };

  if (family === 'lock') {
    return {
      ...common,
      kind: 'contention',
      title: `Lock contention at ${call}`,
      message: `Holding the lock during ${place} made others wait ${context.summed(cost)}, at the lock and after it.${largest}`,
      advice: 'Move work out of the locked section, or split the lock.',
    };
  }
  if (family === 'device') {
    return {
      ...common,
      kind: 'deviceWait',
      title: single ? `The host waits for ${place}` : 'The host waits for the device',
      message: `Waiting for ${single ? place : 'kernels and copies'} on the device took ${context.summed(cost)}, for instance in ${call}.${largest}`,
      advice: 'That is no loss if the host has nothing else to do. Then only faster kernels help.',
    };
  }
  if (single && trace.definitions.regions[region]?.role === 'test') {
    return {
      ...common,
      kind: 'slowCall',
      title: `Polling with ${context.name(region)} holds others up`,
      message: `Time inside ${place} on ${context.whoAll(culprits)} made others wait ${waited}.`,
      advice: 'A rank that polls is often waiting itself: look at the messages that end its polling.',
    };
  }
  if (single && region !== NONE && isRuntime(trace.definitions.regions[region])) {
    return {
      ...common,
      kind: 'slowCall',
      title: `Slow ${context.name(region)} calls hold others up`,
      message: `Time inside ${place} on ${context.whoAll(culprits)}, beyond any waiting there, made others wait ${waited}.`,
      advice: context.missesWaiting
        ? 'It may be waiting that the trace does not show: see its health.'
        : 'Look for large transfers, or for ranks that share a core.',
    };
  }

  const slowest = single ? slowestIn(context, path, shared) : null;
  const few = culprits.length <= spent.threads.length / 2;
  const kinds = family === 'ranks' ? found.background?.waiting : undefined;
  const scattered = !few || culprits.length > HANDFUL;
  if (scattered && kinds && kinds.noise > kinds.imbalance + kinds.oneOff) {
    return {
      ...common,
      kind: 'noise',
      title: `Fluctuating time in ${place}`,
      message: `No rank is always slow in ${place}, but each is now and then. That made others wait ${waited}.${largest}`,
      advice: 'Check that ranks are pinned to cores of their own. Looser synchronisation absorbs such noise.',
    };
  }
  const spread = slowest
    ? `${capitalised(context.who(slowest.location))} spends ${context.time(slowest.ticks)} there, against a mean of ${context.time(slowest.mean)}.`
    : few
      ? `The extra work lies on ${context.whoAll(culprits)}.`
      : `The ${context.unit} that is late keeps changing.`;
  return {
    ...common,
    kind: 'imbalance',
    title: `${family === 'threads' ? 'Thread' : 'Load'} imbalance in ${place}`,
    message: `Uneven work in ${place} made others wait ${waited}. ${spread}${largest}`,
    advice:
      pattern === 'lateReceiver'
        ? 'Senders block until the receive is posted: post it earlier, or send without blocking.'
        : 'Spread the work more evenly between two synchronisations.',
    subject: { ...common.subject, excess: slowest && trace.seconds(slowest.ticks - slowest.mean) },
  };
}

function pipelineFinding(context: Context, cost: number): Draft {
  return {
    kind: 'pipeline',
    title: 'A pipeline fills and drains',
    message: `Ranks wait in a row for work to reach them, and then for the last ones to finish: ${context.summed(cost)}. No delay causes this; it follows from the order of the dependencies.`,
    advice: 'Smaller blocks, or more of them for each sweep, shorten the filling.',
    cost,
    evidence: context.evidenceOfWait(context.waiting.main.longest),
  };
}

function taskFindings(context: Context): Draft[] {
  const { tasks, trace } = context.input;
  const wording = {
    tooFine: ['Fine-grained tasks', 'Merge small tasks, or stop creating them below a cut-off.'],
    tooCoarse: ['Coarse-grained tasks', 'Split the work into more, smaller tasks.'],
    creationBottleneck: [
      'A bottleneck in task creation',
      'Create them on several threads, or move their preparation into them.',
    ],
  };
  return tasks.regions.flatMap(({ region, problems }) =>
    problems.map(
      ({ kind, sentence, idleSeconds, location, from, to }): Draft => ({
        kind: 'tasks',
        title: wording[kind][0],
        message: sentence,
        advice: wording[kind][1],
        cost: idleSeconds * trace.definitions.ticksPerSecond,
        subject: context.subject(null, region),
        evidence: { range: context.interval({ from, to }), location },
      }),
    ),
  );
}

/** The steady causes of waiting. Where a pipeline or tasks explain most of a family's waiting, they stand for it. */
export function causeFindings(context: Context, told: Disturbance[]): Draft[] {
  const { found, trace } = context.input;
  const pipeline = found.background?.waiting.pipeline ?? 0;
  const structural = {
    ranks: context.isNotable(pipeline) ? [pipelineFinding(context, pipeline)] : [],
    threads: taskFindings(context),
    lock: [],
    device: [],
  };
  const groups = causeGroups(context, told);
  const shared = sharedPaths(trace);
  const toldCost = sumOf(told, costOf);
  const totalOf = (list: { cost?: number }[]) => sumOf(list, ({ cost = 0 }) => cost);
  return Object.entries(structural).flatMap(([family, drafts]) => {
    const own = groups.filter((group) => group.family === family);
    const unexplained = 1 - totalOf(drafts) / totalOf(own);
    // Delay costs put some of a wave's waiting on the noise of the ranks that it passes, and that is told already.
    const untold = context.waiting.main.ticks - toldCost;
    const left = Math.min(unexplained, untold / totalOf(own));
    const rest = own
      .map((group) => ({ ...group, cost: group.cost * left, main: { ...group.main, cost: group.main.cost * left } }))
      .filter(({ cost }) => unexplained > 0.5 && context.isNotable(cost));
    return [...drafts, ...rest.map((group) => ofGroup(context, group, shared))];
  });
}
