import type { MatchedTrace } from './convert-jobs';
import type { ExportTarget } from './export-target';
import type { JobOptions, Threads } from './threads';

/** Writes a trace into a folder. OTF2 has a file for each location, so all cores take part. */
export async function exportTrace(
  threads: Threads,
  job: MatchedTrace & Pick<ExportTarget, 'format' | 'folder' | 'name'>,
  options: JobOptions,
): Promise<void> {
  if (job.format === 'json') return threads.run('exportChrome', job, options);
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const shares = Array.from({ length: options.inline ? 1 : threads.helpers + 1 }, () =>
    threads.run('exportEvents', { ...job, taken }, options),
  );
  // After a failure the folder is removed, and then nothing may still write to it.
  await Promise.allSettled(shares);
  await threads.run('exportDefinitions', { ...job, written: await Promise.all(shares) }, options);
}
