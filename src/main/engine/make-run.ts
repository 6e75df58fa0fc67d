import { defaultOptions } from '../../shared/analysis/options';
import type { MadeRun } from '../../shared/rpc/made-run';
import { replayNeeds } from '../../shared/simulation/replay/measured-run';
import type { Scenario } from '../../shared/simulation/replay/scenario';
import type { SkeletonOrder } from '../simulation/simulate';
import type { ExportTarget } from './export-target';
import { writeTrace } from './export-target';
import type { TraceWithOptions } from './open-trace';
import type { RunJob } from './run-job';
import type { Threads } from './threads';

export type RunOrder = SkeletonOrder | (TraceWithOptions & { scenario: Scenario });

/** Always on another thread, so that it can be cancelled. Nothing stays of a run that fails. */
export async function makeRun(
  threads: Threads,
  order: RunOrder,
  target: ExportTarget,
  signals: AbortSignal[],
): Promise<MadeRun> {
  const stop = new AbortController();
  const abort = () => stop.abort(new Error('Cancelled.'));
  for (const signal of signals) signal.addEventListener('abort', abort);
  const write = (source: RunJob['source']) =>
    writeTrace(target, (folder) =>
      threads.run('writeRun', { source, folder, name: target.name }, { inline: false, signal: stop.signal }),
    );
  try {
    if (!('scenario' in order)) return { ...(await write(order)), path: target.path };
    const { trace, options, scenario } = order;
    const report = await trace.loaded.withIndex(async (index) =>
      write({
        scenario,
        subject: await trace.loaded.layers.subjectFor({ needs: replayNeeds }, index, { ...defaultOptions, ...options }),
      }),
    );
    return { ...report, path: target.path };
  } finally {
    for (const signal of signals) signal.removeEventListener('abort', abort);
  }
}
