import { phasesLayer } from '../../analysis/efficiency/phases';
import { defineQuery } from '../../analysis/layer';
import { Metric, metricNames } from '../../analysis/waits/metrics';
import { type Distance, distances } from '../../analysis/waits/placement';
import { severitiesIn, severitiesLayer, severityNeeds } from '../../analysis/waits/severities-layer';
import { waitTotalsLayer } from '../../analysis/waits/totals-layer';
import { sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals, inclusiveByPath } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';
import { totalsIn } from '../profile/function-profile';
import { type MetricKey, type MetricNode, metricsOf, metricTree } from './metric-tree';

export interface BreakdownChoice extends Scope {
  metric: MetricKey;
  /** With all that it calls. */
  path: PathIndex;
  /** Null takes waits at any distance. */
  distance: Distance | null;
}

export interface PathShare {
  path: PathIndex;
  parent: PathIndex;
  name: string;
  seconds: number;
}

export interface LocationShare {
  location: LocationIndex;
  seconds: number;
  /** The longest single instance, and the depth of its call. */
  longest: { from: Ticks; to: Ticks; depth: number } | null;
}

/** Each part narrows the one before: all metrics, the chosen one by call path, and the chosen path by location. */
export interface WaitBreakdown {
  metrics: MetricNode[];
  /** Inclusive, parents first, and only those with any. */
  paths: PathShare[];
  /** The path that `locations` are for: the chosen one, or the root if that has none of the metric. */
  path: PathIndex;
  locations: LocationShare[];
}

export const waitBreakdown = defineQuery({
  needs: { ...severityNeeds, phases: phasesLayer, severities: severitiesLayer, totals: waitTotalsLayer },
  run(input, choice: BreakdownChoice): WaitBreakdown {
    const { trace, totals } = input;
    const tree = trace.callTree;
    const severities = choice.range ? severitiesIn(input, choice.range) : input.severities;
    const shares = new Map(
      locationsIn(trace.definitions, choice).map((location): [number, LocationShare] => [
        location,
        { location, seconds: 0, longest: null },
      ]),
    );
    const rows = [...severities.metric.keys()].filter(
      (row) =>
        shares.has(severities.location[row]) &&
        (!choice.distance || distances[severities.distance[row]] === choice.distance),
    );
    const byMetric = new Float64Array(metricNames.length);
    for (const row of rows) byMetric[severities.metric[row]] += severities.ticks[row];

    const time = totalsIn(trace, choice).exclusive.fill(0, ROOT, ROOT + 1);
    const { from, to } = choice.range ?? EVERYTHING;
    const { whole } = input.phases;
    const span = Math.max(0, Math.min(to, whole.to) - Math.max(from, whole.from));
    const spanOf = (location: LocationIndex) => (runsCode(trace, location) ? span : 0);
    // Threads and streams also have time before their first call, after their last, and between the outermost ones.
    time[ROOT] = Math.max(0, sumOf([...shares.keys()], spanOf) - sumOf(time));
    const wanted = choice.metric === 'time' ? [] : metricsOf(choice.metric).filter((name) => !totals.unavailable[name]);
    const chosen = rows.filter((row) => wanted.includes(metricNames[severities.metric[row]]));
    const exclusive = choice.metric === 'time' ? time : new Float64Array(tree.length);
    for (const row of chosen) exclusive[severities.path[row]] += severities.ticks[row];
    const inclusive = inclusiveByPath(tree, exclusive);

    const path = inclusive[choice.path] > 0 ? choice.path : ROOT;
    const inside = new Uint8Array(tree.length).fill(1, path, path + 1);
    for (let below = path + 1; below < tree.length; below++) inside[below] = inside[tree.parent[below]];
    if (choice.metric === 'time') addTime(trace, choice, inside, shares.values());
    if (choice.metric === 'time' && path === ROOT)
      for (const share of shares.values())
        share.seconds = Math.max(share.seconds, trace.seconds(spanOf(share.location)));
    for (const row of chosen) {
      const share = shares.get(severities.location[row]);
      if (!share || !inside[severities.path[row]]) continue;
      share.seconds += trace.seconds(severities.ticks[row]);
      const [from, to] = [severities.longestStart[row], severities.longestEnd[row]];
      if (!share.longest || to - from > share.longest.to - share.longest.from)
        share.longest = { from, to, depth: tree.depth[severities.path[row]] };
    }

    return {
      metrics: metricTree((name) => trace.seconds(byMetric[Metric[name]]), trace.seconds(sumOf(time)), totals),
      paths: [...inclusive.keys()]
        .filter((node) => inclusive[node] > 0)
        .map((node) => ({
          path: node,
          parent: tree.parent[node],
          name: trace.definitions.regions[tree.region[node]]?.name ?? 'All call paths',
          seconds: trace.seconds(inclusive[node]),
        })),
      path,
      locations: [...shares.values()],
    };
  },
});

function runsCode(trace: Trace, location: LocationIndex): boolean {
  const { kind } = trace.definitions.locations[location];
  return (kind === 'thread' || kind === 'stream') && trace.rangeOf(location) !== null;
}

function addTime(
  trace: Trace,
  { range = EVERYTHING }: Scope,
  inside: Uint8Array,
  shares: Iterable<LocationShare>,
): void {
  const paths = [...inside.keys()].filter((path) => inside[path] && path !== ROOT);
  const totals = emptyTotals(trace.callTree);
  for (const share of shares) {
    addPathTotals(trace, share.location, range, totals);
    for (const path of paths) {
      share.seconds += trace.seconds(totals.exclusive[path]);
      totals.exclusive[path] = 0;
    }
  }
}
