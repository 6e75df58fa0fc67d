import { deviceTimeLayer } from '../../analysis/device-time/device-time-layer';
import { efficiencyLayer } from '../../analysis/efficiency/efficiency';
import { healthLayer } from '../../analysis/health/health-layer';
import { iterationSummaryLayer } from '../../analysis/iterations/summary-layer';
import { defineQuery } from '../../analysis/layer';
import { tasksLayer } from '../../analysis/tasks/tasks-layer';
import { waitTotalsLayer } from '../../analysis/waits/totals-layer';
import { findingsLayer } from '../../findings/diagnosis/findings-layer';
import { withoutScenarios } from '../../findings/savings';
import { quickEfficiencyLayer } from '../../simulation/replay/layers';
import { criticalPathProfile } from '../causes/critical-path-profile';
import { delayCosts } from '../causes/delay-costs';
import { waveReport } from '../waves/wave-report';
import { infoOf } from './info';

/** The rest are summed in `delays.omitted`. */
const MOST_CAUSES = 20_000;

/** The whole analysis as plain JSON. Times are seconds. A key of `needs` means one layer in all the queries asked. */
export const analyze = defineQuery({
  needs: {
    ...criticalPathProfile.needs,
    ...delayCosts.needs,
    ...waveReport.needs,

    deviceTime: deviceTimeLayer,
    efficiency: efficiencyLayer,
    findings: findingsLayer,
    health: healthLayer,
    iterationSummary: iterationSummaryLayer,
    quickEfficiency: quickEfficiencyLayer,
    tasks: tasksLayer,
    totals: waitTotalsLayer,
  },
  run(input, _: Record<string, never>) {
    const { trace, efficiency, findings, health, tasks, totals } = input;
    const inSeconds = <Span extends { from: number; to: number }>(span: Span) => ({
      ...span,
      from: trace.secondsAt(span.from),
      to: trace.secondsAt(span.to),
    });
    const { seconds: waits, ...waitDetails } = totals;
    const { waves, disturbances, ...waveSearch } = waveReport.run(input, {});
    const criticalPath = criticalPathProfile.run(input, {});
    const hasPath = criticalPath.seconds > 0 && !trace.definitions.isProfile;
    const delays = delayCosts.run(input, { limit: MOST_CAUSES });
    return {
      trace: infoOf(trace, health),
      clockOffsets: health.clockOffsets,
      clocks: health.clocks,
      tinyFunctions: health.tinyFunctions,
      waits,
      waitDetails,
      tasks: {
        unavailable: tasks.unavailable,
        regions: tasks.regions.map((region) => ({
          ...region,
          longest: inSeconds(region.longest),
          creation: inSeconds(region.creation),
          problems: region.problems.map(inSeconds),
        })),
      },
      ...input.deviceTime,
      criticalPath: hasPath
        ? criticalPath
        : { seconds: null, startupSeconds: null, caveat: null, regions: [], ranks: [] },
      delays: delays.unavailable ? { ...delays, explained: null, unattributed: null, startup: null } : delays,
      waves,
      disturbances,
      waveSearch,
      iterations: input.iterationSummary,
      efficiency: { ...efficiency, ...input.quickEfficiency, range: inSeconds(efficiency.range) },
      findings: withoutScenarios(findings),
    };
  },
});

export type Report = ReturnType<typeof analyze.run>;
