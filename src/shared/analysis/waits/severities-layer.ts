import { EVERYTHING } from '../../index/path-totals';
import type { TimeRange } from '../../trace/definitions';
import { joinTables } from '../../trace/table';
import { defineLayer, type Input } from '../layer';
import { threadingLayer } from '../threading/threading-layer';
import { Accesses } from './accesses';
import { addInitCompletion, completionNeeds, completionTimesIn, completionTimesLayer } from './completion-times';
import { Metric } from './metrics';
import { pathOfWait } from './polling-time';
import { type Severities, SeveritySums, severitySchema } from './severities';
import { addTeamTimes } from './team-times';
import { Pattern, WaitFlag, waitPatterns } from './waits';
import { waitsLayer } from './waits-layer';

export const severityNeeds = { ...completionNeeds, threading: threadingLayer, waits: waitsLayer };

const metricOfPattern = waitPatterns.map((name) => Metric[name]);

export function severitiesIn(
  input: Input<typeof severityNeeds>,
  range: TimeRange,
  completions = completionTimesIn(input, range),
): Severities {
  const { trace, communication, threading, waits, waitDistances } = input;
  const sums = new SeveritySums(range);
  const accesses = new Accesses(trace, communication);
  for (let location = 0; location + 1 < waits.first.length; location++) {
    const last = waits.first[location + 1];
    for (let wait = waits.end.firstAbove(range.from, waits.first[location], last); wait < last; wait++) {
      const start = waits.start.get(wait);
      const end = waits.end.get(wait);
      if (start >= range.to) break;
      const pattern = waits.pattern.get(wait);
      const path = pathOfWait(communication, waits, wait);
      const distance = waitDistances.ofWait(waits, wait, location);
      sums.add(metricOfPattern[pattern], location, path, start, end, distance);
      if (waits.flags.get(wait) & (WaitFlag.wrongOrderSameSource | WaitFlag.wrongOrderOtherSource)) {
        const source =
          waits.flags.get(wait) & WaitFlag.wrongOrderSameSource
            ? Metric.wrongOrderSameSource
            : Metric.wrongOrderOtherSource;
        sums.add(Metric.lateSenderWrongOrder, location, path, start, end, distance);
        sums.add(source, location, path, start, end, distance);
      } else if (pattern === Pattern.waitAtFence || pattern === Pattern.earlyWait) {
        const accessed = accesses.lastBefore(waits.operation.get(wait), location, end);
        if (pattern === Pattern.waitAtFence) sums.add(Metric.earlyFence, location, path, start, accessed, distance);
        else sums.add(Metric.lateComplete, location, path, Math.max(start, accessed), end, distance);
      }
    }
  }
  addInitCompletion(trace, communication.calls, waitDistances.ofAllRanks, sums);
  addTeamTimes(trace, communication, threading, sums);
  return joinTables(severitySchema, [sums.table.view(), completions]);
}

/** Every metric over the whole run, by location and call path. */
export const severitiesLayer = defineLayer({
  name: 'severities',
  needs: { ...severityNeeds, completions: completionTimesLayer },
  compute: (input) => severitiesIn(input, EVERYTHING, input.completions),
});
