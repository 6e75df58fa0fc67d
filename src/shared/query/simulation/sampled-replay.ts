import { defineQuery, defineView } from '../../analysis/layer';
import { maxBy, sumOf } from '../../base/lists';
import { canBeSampled, samplesOf, secondsOfReplay, ticksOfSample } from '../../findings/experiments/sample';
import { sampleNeeds } from '../../findings/experiments/sample-needs';
import { MOST_EVENTS_REPLAYED } from '../../simulation/replay/layers';
import { needsWithoutFit } from '../../simulation/replay/measured-run';
import { Replay } from '../../simulation/replay/replay';
import { type ReplayReport, reportOf } from '../../simulation/replay/report';
import type { Scenario } from '../../simulation/replay/scenario';

export interface SampledReport extends ReplayReport {
  /** The same as `seconds`, without any change. */
  baseline: number;
  /** Of the runtime: what the sample covers. */
  share: number;
}

/** The sample by which the findings judge a large run. A thread keeps it, since a form asks again with every key. */
const samplesLayer = defineView({
  name: 'samples',
  needs: sampleNeeds,
  compute(run) {
    if (!canBeSampled(run.trace)) return null;
    const samples = samplesOf(run, MOST_EVENTS_REPLAYED / 2);
    return { samples, unchanged: sumOf(samples, (sample) => secondsOfReplay(sample, new Replay(sample.measured))) };
  },
});

/** Like `replay`, at a cost that does not grow with the length of the run. Null for a run that cannot be sampled. */
export const sampledReplay = defineQuery({
  needs: { ...needsWithoutFit, sampled: samplesLayer },
  run({ sampled, ...input }, scenario: Omit<Scenario, 'addDelays' | 'removeDelays'>): SampledReport | null {
    if (!sampled) return null;
    const { samples, unchanged } = sampled;
    const { trace } = input;
    const replays = samples.map((sample) => ({ ...sample, replay: new Replay(sample.measured, scenario) }));
    const changed = sumOf(replays, (sample) => secondsOfReplay(sample, sample.replay));
    const stallSeconds = sumOf(replays, ({ replay, weight }) => weight * (replay.stallSeconds ?? 0));
    const report = reportOf(input, maxBy(replays, (sample) => sample.weight * ticksOfSample(sample)).replay);
    const standsFor = trace.seconds(sumOf(samples, (sample) => sample.weight * ticksOfSample(sample)));
    const inWholeTicks = (seconds: number) => trace.seconds(Math.round(seconds * trace.definitions.ticksPerSecond));
    const baseline = inWholeTicks((report.measuredSeconds * unchanged) / standsFor);
    return {
      ...report,
      seconds: Math.max(0, baseline + inWholeTicks(changed - unchanged)),
      fitted: report.fitted && { ...report.fitted, stallSeconds },
      baseline,
      share: Math.min(1, trace.seconds(sumOf(samples, ticksOfSample)) / report.measuredSeconds),
    };
  },
});
