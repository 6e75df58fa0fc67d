import { waitMetrics } from '../../analysis/waits/metrics';
import type { Support } from '../../analysis/waits/support';
import { waitPatterns } from '../../analysis/waits/waits';
import type { Trace } from '../../index/trace';

/** Why some waiting between ranks is taken for work, or null if the trace shows all of it. */
export function caveatOf({ definitions }: Trace, { unavailable, incomplete }: Support): string | null {
  if (definitions.processes.length < 2) return null;
  const reasons = waitPatterns
    .filter((pattern) => ['Point-to-point', 'Collective', 'One-sided'].includes(waitMetrics[pattern].group))
    .flatMap((pattern) => unavailable[pattern] ?? incomplete[pattern] ?? []);
  return reasons.length > 0
    ? `${[...new Set(reasons)].join(' ')} Waiting that the trace does not show counts as work.`
    : null;
}
