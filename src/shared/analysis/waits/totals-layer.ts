import { sumOf } from '../../base/lists';
import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { messageCountsLayer } from '../matching/message-counts';
import { pollingLayer } from '../matching/polling-layer';
import { metricNames, type WaitMetric } from './metrics';
import { type Distance, distances, placementOf } from './placement';
import { severitiesLayer } from './severities-layer';
import { type Support, supportOf } from './support';
import { waitPatterns } from './waits';

type SecondsByMetric = Record<WaitMetric, number | null>;

/** Seconds over the whole run, summed over locations. */
export interface WaitTotals extends Support {
  /** Null where `unavailable` gives a reason. A metric includes those that are part of it. */
  seconds: SecondsByMetric;
  /** All waits together, which leaves out completion times, forks, joins and idle threads. */
  waitingSeconds: number;
  /** The part of that whose partner is inferred, in all and for each pattern that has any. */
  inferredSeconds: number;
  inferred: Partial<Record<WaitMetric, number>>;
  /** `waitingSeconds` and `seconds`, split by how far apart the parties were. Null if the trace names no nodes. */
  distances: Record<Distance, number> | null;
  secondsByDistance: Record<Distance, SecondsByMetric> | null;
}

export const waitTotalsLayer = defineLayer({
  name: 'waitTotals',
  needs: {
    communication: communicationLayer,
    counts: messageCountsLayer,
    polling: pollingLayer,
    severities: severitiesLayer,
  },
  stored: true,
  compute({ trace, communication, counts, polling, severities }): WaitTotals {
    const support = supportOf(trace, communication, counts, polling);
    const ticks = distances.map(() => new Float64Array(metricNames.length));
    for (let row = 0; row < severities.length; row++)
      ticks[severities.distance[row]][severities.metric[row]] += severities.ticks[row];
    const secondsOf = (parts: Float64Array[]) =>
      Object.fromEntries(
        metricNames.map((name, metric) => [
          name,
          support.unavailable[name] ? null : trace.seconds(sumOf(parts, (part) => part[metric])),
        ]),
      ) as SecondsByMetric;
    const waiting = (seconds: SecondsByMetric) => sumOf(waitPatterns, (name) => seconds[name] ?? 0);
    const byDistance = <Value>(valueAt: (distance: number) => Value) =>
      placementOf(trace.definitions) &&
      (Object.fromEntries(distances.map((name, distance) => [name, valueAt(distance)])) as Record<Distance, Value>);

    const inferred = waitPatterns
      .map((name, pattern) => [name, trace.seconds(severities.inferredTicks[pattern])] as const)
      .filter(([name, seconds]) => seconds > 0 && !support.unavailable[name]);
    const seconds = secondsOf(ticks);
    return {
      ...support,
      seconds,
      waitingSeconds: waiting(seconds),
      inferredSeconds: sumOf(inferred, ([, own]) => own),
      inferred: Object.fromEntries(inferred),
      distances: byDistance((distance) => waiting(secondsOf([ticks[distance]]))),
      secondsByDistance: byDistance((distance) => secondsOf([ticks[distance]])),
    };
  },
});
