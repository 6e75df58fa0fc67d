import { sumOf } from '../../base/lists';
import { EVERYTHING } from '../../index/path-totals';
import type { TimeRange } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { joinTables } from '../../trace/table';
import { definePartedLayer, type Input } from '../layer';
import { allRanksOf, type Part } from '../parts';
import { threadingLayer } from '../threading/threading-layer';
import { Accesses } from './accesses';
import { addCompletionTimes, addInitCompletion, completionNeeds } from './completion-times';
import { Metric } from './metrics';
import { pathOfWait } from './polling-time';
import { type Severities, SeveritySums, severitySchema } from './severities';
import { addTeamTimes } from './team-times';
import { Pattern, WaitFlag, waitPatterns } from './waits';
import { waitsLayer } from './waits-layer';

export const severityNeeds = { ...completionNeeds, threading: threadingLayer, waits: waitsLayer };

const metricOfPattern = waitPatterns.map((name) => Metric[name]);

/** The waits and completion times of a part. */
function addPart(input: Input<typeof severityNeeds>, part: Part, sums: SeveritySums): void {
  const { trace, communication, waits, waitDistances } = input;
  const { range } = sums;
  let accesses: Accesses | undefined;
  const window = new RowWindow({ start: waits.start, end: waits.end, pattern: waits.pattern, flags: waits.flags });
  for (let location = part.firstLocation; location < part.endLocation; location++) {
    const last = waits.first[location + 1];
    const from = waits.end.firstAbove(range.from, waits.first[location], last);
    const rows = window.moveTo(from, waits.start.firstAtLeast(range.to, from, last));
    for (let index = 0; index < window.length; index++) {
      const wait = from + index;
      const start = rows.start[index];
      const end = rows.end[index];
      const pattern = rows.pattern[index];
      const flags = rows.flags[index];
      const path = pathOfWait(communication, waits, wait, pattern);
      const distance = waitDistances.ofWait(waits, wait, location);
      sums.add(metricOfPattern[pattern], location, path, start, end, distance);
      if (flags & WaitFlag.inferred) sums.inferredTicks[pattern] += end - start;
      if (flags & (WaitFlag.wrongOrderSameSource | WaitFlag.wrongOrderOtherSource)) {
        const source =
          flags & WaitFlag.wrongOrderSameSource ? Metric.wrongOrderSameSource : Metric.wrongOrderOtherSource;
        sums.add(Metric.lateSenderWrongOrder, location, path, start, end, distance);
        sums.add(source, location, path, start, end, distance);
      } else if (pattern === Pattern.waitAtFence || pattern === Pattern.earlyWait) {
        accesses ??= new Accesses(trace, communication);
        const accessed = accesses.lastBefore(waits.operation.get(wait), location, end);
        if (pattern === Pattern.waitAtFence) sums.add(Metric.earlyFence, location, path, start, accessed, distance);
        else sums.add(Metric.lateComplete, location, path, Math.max(start, accessed), end, distance);
      }
    }
  }
  addCompletionTimes(input, part, sums);
}

/** What is not found a part at a time. */
function addRest(
  { trace, communication, threading, waitDistances }: Input<typeof severityNeeds>,
  sums: SeveritySums,
): void {
  addInitCompletion(communication.inits, waitDistances.ofAllRanks, sums);
  addTeamTimes(trace, communication, threading, sums);
}

export function severitiesIn(input: Input<typeof severityNeeds>, range: TimeRange): Severities {
  const sums = new SeveritySums(range);
  addPart(input, allRanksOf(input.trace), sums);
  addRest(input, sums);
  return sums.table.finish();
}

/** Every metric over the whole run, by location and call path; and by pattern, the ticks of the waits that are inferred. */
export const severitiesLayer = definePartedLayer({
  name: 'severities',
  needs: severityNeeds,
  stored: true,
  computePart(input, part) {
    const sums = new SeveritySums(EVERYTHING);
    addPart(input, part, sums);
    return { rows: sums.table.finish(), inferredTicks: sums.inferredTicks };
  },
  join(parts, input) {
    const rest = new SeveritySums(EVERYTHING);
    addRest(input, rest);
    return {
      ...joinTables(severitySchema, [...parts.map(({ rows }) => rows), rest.table.finish()]),
      inferredTicks: waitPatterns.map((_, pattern) => sumOf(parts, (part) => part.inferredTicks[pattern])),
    };
  },
});
