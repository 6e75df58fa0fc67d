import { maxOf, sumOf } from '../../base/lists';
import { Changes } from '../../simulation/replay/changes';
import type { MeasuredRun } from '../../simulation/replay/measured-run';
import type { Scenario } from '../../simulation/replay/scenario';

/**
 * The work of the busiest rank under a scenario, in ticks: what its main thread does alone, and then what the busiest
 * thread of its team does. The run cannot be shorter, and this needs no knowledge of who waited for whom.
 */
export function busiestWork(measured: MeasuredRun, scenario: Scenario): number {
  const { workload } = measured;
  const { levelled } = new Changes(measured, scenario);
  const ofRanks = workload.trace.definitions.processes.map((_, rank) => {
    const threads = workload.threadsOf(rank).map((location) => {
      const [{ path }, work] = [workload.track(location), levelled.workOf(location)];
      const inTeam = sumOf(work, (ticks, row) => ticks * workload.isInParallelRegion[path[row]]);
      return { all: sumOf(work) + sumOf(levelled.takenOverBy(location), ({ ticks }) => ticks), inTeam };
    });
    const alone = threads.length > 0 ? threads[0].all - threads[0].inTeam : 0;
    return maxOf(
      threads.map(({ all, inTeam }) => Math.max(all, alone + inTeam)),
      0,
    );
  });
  return maxOf(ofRanks, 0);
}
