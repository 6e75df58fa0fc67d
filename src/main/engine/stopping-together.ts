/** The priority of jobs that wait for each other, so that none comes between them. The queue cannot order two infinities. */
export const TOGETHER = Number.MAX_SAFE_INTEGER;

/** One job's failure stops the others, and is thrown once they have ended. */
export async function finishAll(jobs: Promise<unknown>[], failure: AbortController): Promise<void> {
  await Promise.all(jobs.map((job) => job.catch((error) => failure.abort(error))));
  failure.signal.throwIfAborted();
}
