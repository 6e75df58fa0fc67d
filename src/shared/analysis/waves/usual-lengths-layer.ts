import { NONE } from '../../trace/definitions';
import { LEAST_REPEATS } from '../iterations/call-intervals';
import { callIntervalsLayer } from '../iterations/call-intervals-layer';
import { definePartedLayer, defineView } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { drawSample, joinSample, planSample } from './interval-sample';

/** The kinds that have a group which does not recur. */
const rareKindsLayer = defineView({
  name: 'rareKinds',
  needs: { callIntervals: callIntervalsLayer },
  compute({ callIntervals }) {
    const { groups, kindCount } = callIntervals;
    const needed = new Uint8Array(kindCount);
    for (let group = 0; group < groups.length; group++)
      if (groups.count[group] < LEAST_REPEATS) needed[groups.kind[group]] = 1;
    return planSample(
      callIntervals,
      kindCount,
      groups.kind.map((kind) => (needed[kind] ? kind : NONE)),
    );
  },
});

/**
 * By group: its median. One that does not recur may be as long as its kind is on all ranks, or as the loop's own way to the
 * same site, since the first iteration comes to that site from another call.
 */
export const usualLengthsLayer = definePartedLayer({
  name: 'usualLengths',
  needs: { communication: communicationLayer, callIntervals: callIntervalsLayer, plan: rareKindsLayer },
  computePart: ({ communication, callIntervals, plan }, part) => drawSample(communication, callIntervals, plan, part),
  join(parts, { callIntervals: { groups, sites, kindCount }, plan }): Float64Array {
    const lengths = joinSample(plan, parts);
    const ofKind = new Float64Array(kindCount).map((_, kind) =>
      plan.sizes[kind] >= LEAST_REPEATS ? lengths.quantile(kind, 0.5) : 0,
    );
    const ofSite = new Float64Array(sites.length);
    for (let group = 0; group < groups.length; group++)
      if (groups.count[group] >= LEAST_REPEATS)
        ofSite[groups.site[group]] = Math.max(ofSite[groups.site[group]], groups.median[group]);
    return groups.median.map((median, group) =>
      groups.count[group] >= LEAST_REPEATS ? median : Math.max(ofKind[groups.kind[group]], ofSite[groups.site[group]]),
    );
  },
});
