import { defineQuery, defineView } from '../../analysis/layer';
import { maxBy, sumOf } from '../../base/lists';
import { canBeSampled, type Sample, samplesOf } from '../../findings/experiments/sample';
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

const ticksOf = ({ measured: { workload } }: Sample) => workload.range.to - workload.range.from;

/** The sample by which the findings judge a large run. A thread keeps it, since a form asks again with every key. */
const samplesLayer = defineView({
  name: 'samples',
  needs: sampleNeeds,
  compute(run) {
    if (!canBeSampled(run.trace)) return null;
    const samples = samplesOf(run, MOST_EVENTS_REPLAYED / 2);
    return { samples, unchanged: sumOf(samples, ({ measured, weight }) => weight * new Replay(measured).seconds) };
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
    const sum = (of: (replay: Replay) => number) => sumOf(replays, ({ replay, weight }) => weight * of(replay));
    const report = reportOf(input, maxBy(replays, (sample) => sample.weight * ticksOf(sample)).replay);
    const standsFor = trace.seconds(sumOf(samples, (sample) => sample.weight * ticksOf(sample)));
    const inWholeTicks = (seconds: number) => trace.seconds(Math.round(seconds * trace.definitions.ticksPerSecond));
    const baseline = inWholeTicks((report.measuredSeconds * unchanged) / standsFor);
    return {
      ...report,
      seconds: Math.max(0, baseline + inWholeTicks(sum(({ seconds }) => seconds) - unchanged)),
      fitted: report.fitted && { ...report.fitted, stallSeconds: sum(({ stallSeconds }) => stallSeconds ?? 0) },
      baseline,
      share: Math.min(1, trace.seconds(sumOf(samples, ticksOf)) / report.measuredSeconds),
    };
  },
});
