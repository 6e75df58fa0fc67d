import { sumOf } from '../../base/lists';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { TimeRange } from '../../trace/definitions';
import { reorderedTable } from '../../trace/table';
import { intervalNeeds } from '../delays/intervals';
import { definePartedLayer, type Input } from '../layer';
import { partsOf } from '../parts';
import { type CriticalPath, pathSegmentSchema } from './critical-path';
import { criticalPathLayer } from './critical-path-layer';
import { type Indicators, indicatorsOfPart, joinIndicators } from './indicators';
import { joinPathTimes, type PathTimes, pathTimesOfPart } from './path-times';

export type PathProfile = Omit<PathTimes, 'afterStartup'> & Indicators & { ticks: number };

export const pathProfileNeeds = { ...intervalNeeds, path: criticalPathLayer };

function pathIn(path: CriticalPath, { from, to }: TimeRange): CriticalPath {
  const first = firstAbove(path.end, from, 0, path.length);
  const pieces = Array.from(
    { length: firstAtLeast(path.start, to, first, path.length) - first },
    (_, at) => first + at,
  );
  const part = reorderedTable(pathSegmentSchema, path, pieces);
  return {
    ...part,
    start: part.start.map((time) => Math.max(time, from)),
    end: part.end.map((time) => Math.min(time, to)),
  };
}

const profileOf = ({ afterStartup, ...times }: PathTimes, indicators: Indicators): PathProfile => ({
  ticks: sumOf(times.byLocation),
  ...times,
  ...indicators,
});

/** The profile of the path within a range. */
export function profileOfPathIn(whole: Input<typeof pathProfileNeeds>, range: TimeRange): PathProfile {
  const input = { ...whole, path: pathIn(whole.path, range) };
  const [all] = partsOf(input.trace, 1);
  const times = joinPathTimes([pathTimesOfPart(input, all)], input);
  const indicators = indicatorsOfPart(input, times.afterStartup, all);
  return profileOf(times, joinIndicators([indicators], times.afterStartup, input.storage));
}

const pathTimesLayer = definePartedLayer({
  name: 'pathTimes',
  needs: pathProfileNeeds,
  computePart: pathTimesOfPart,
  join: joinPathTimes,
});

export const pathProfileLayer = definePartedLayer({
  name: 'pathProfile',
  needs: { ...intervalNeeds, times: pathTimesLayer },
  stored: true,
  computePart: (input, part) => indicatorsOfPart(input, input.times.afterStartup, part),
  join: (parts, { times, storage }) => profileOf(times, joinIndicators(parts, times.afterStartup, storage)),
});
