import { resolve } from 'node:path';
import type { OpenTrace } from './open-trace';
import { SharedJobs } from './shared-jobs';
import type { Threads } from './threads';
import { type Share, writeIndexTogether } from './write-index-together';

/** One task's part in writing an index and analysing it. Task 0 returns once both are stored. */
export async function indexAndAnalyseTogether(
  share: Share,
  threads: Threads,
  open: (folder: string) => Promise<OpenTrace>,
): Promise<void> {
  const { folder, origin, task, signal, silence } = share;
  const exchange = `${resolve(folder)}.${origin.identity.id.slice(0, 8)}.analysis.part`;
  const jobs = new SharedJobs(exchange, task === 0, threads, signal, silence);
  try {
    if (!(await writeIndexTogether(share)) || jobs.isOver) return;
    const trace = await open(folder);
    trace.loaded.layers.shareWith(jobs);
    await trace.query('analyze', {}).finally(trace.close);
  } catch (error) {
    if (jobs.isFirst || !jobs.isOver) throw error;
  } finally {
    jobs.close();
  }
}
