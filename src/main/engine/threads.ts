import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import { type JobInput, type JobName, type JobResult, runJob } from './jobs';

const CORES = Math.min(availableParallelism(), 16);
const ANSWERING_THREADS = 2;
const IDLE_MILLISECONDS = 60_000;
/** Stopping a thread loses its compiled code and open traces, so a cancelled query may first try to finish. */
const GRACE_MILLISECONDS = 1000;

export interface JobOptions {
  /** Run it on this thread. For a small trace that is quicker than starting another. */
  inline: boolean;
  signal?: AbortSignal;
}

/** Runs jobs. Queries have threads of their own, so they never queue behind indexing or analysis. */
export class Threads {
  private pool: Promise<Piscina> | null = null;
  private readonly working = pLimit(CORES);
  private readonly answering = pLimit(ANSWERING_THREADS);

  /** Without a worker file, everything runs inline. */
  constructor(private readonly workerFile?: string) {}

  /** Starts the threads ahead of their first job. */
  start(): Promise<Piscina> {
    this.pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: this.workerFile,
          minThreads: Math.min(CORES, 2),
          maxThreads: CORES + ANSWERING_THREADS,
          idleTimeout: IDLE_MILLISECONDS,
          recordTiming: false,
          // An idle thread must still hear that a trace was closed.
          atomics: 'disabled',
        }),
    );
    return this.pool;
  }

  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    { inline, signal }: JobOptions,
  ): Promise<JobResult<Name>> {
    const isQuery = name === 'answer';
    return (isQuery ? this.answering : this.working)(async () => {
      signal?.throwIfAborted();
      if (inline || !this.workerFile) return runJob({ name, input });
      const stop = new AbortController();
      let timer: NodeJS.Timeout | undefined;
      const onAbort = () => {
        timer = setTimeout(() => stop.abort(), isQuery ? GRACE_MILLISECONDS : 0);
      };
      signal?.addEventListener('abort', onAbort);
      try {
        return await (await this.start()).run({ name, input }, { signal: stop.signal });
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
      }
    });
  }

  /** Ends the threads, which frees all that they hold. A later job starts new ones. */
  async stop(): Promise<void> {
    const { pool } = this;
    this.pool = null;
    await (await pool)?.destroy();
  }
}
