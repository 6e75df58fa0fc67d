import { availableParallelism } from 'node:os';
import { debuglog } from 'node:util';
import type { MessagePort } from 'node:worker_threads';
import PQueue from 'p-queue';
import type { Piscina } from 'piscina';
import { clamp } from '../../shared/base/numbers';
import { type JobInput, type JobName, type JobResult, runJob } from './jobs';
import { freeAddressSpace, threadLimits } from './thread-limits';

const CORES = Math.min(availableParallelism(), 16);
const ANSWERING_THREADS = 2;
const DRAWING_THREADS = Math.ceil(CORES / 4);
const IDLE_MILLISECONDS = 60_000;
/** Stopping a thread loses its compiled code and open traces, so a cancelled query may first try to finish. */
const GRACE_MILLISECONDS = 1000;

/** With NODE_DEBUG=idlewave. */
const log = debuglog('idlewave');

type PoolName = 'usual' | 'queries';

export interface JobOptions {
  /** Run it on this thread. For a small trace that is quicker than starting another. */
  inline: boolean;
  signal?: AbortSignal;
  /** Waiting jobs with a higher one start first. The usual one is 0. */
  priority?: number;
  /** The ports in the job's input. */
  transferList?: MessagePort[];
}

/** Less than the step between two priorities. */
const STAYING = 0.25;

function inTurn<Result>(queue: PQueue, priority: number, work: () => Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const takeTurn = async () => {
      await work().then(resolve, reject);
      // The jobs that waited for this one get in line before the next is chosen.
      await new Promise(setImmediate);
    };
    void queue.add(takeTurn, { priority });
  });
}

/** Runs jobs. Queries never queue behind indexing or analysis, and those of the timeline not behind other queries. */
export class Threads {
  private pools: Partial<Record<PoolName, Promise<Piscina>>> = {};
  private readonly limits = threadLimits(freeAddressSpace());
  private readonly working = new PQueue({ concurrency: clamp(this.limits.most, 1, CORES) });
  private readonly answering = new PQueue({ concurrency: ANSWERING_THREADS });
  private readonly drawing = new PQueue({ concurrency: DRAWING_THREADS });

  /** Without a worker file, everything runs inline. */
  constructor(private readonly workerFile?: string) {}

  /** Starts the threads ahead of their first job. */
  start(): void {
    if (this.hasThreads) void this.startPool('usual');
  }

  private get hasThreads(): boolean {
    return this.workerFile !== undefined && this.limits.most > 0;
  }

  /** Queries that come while the analysis runs get threads of their own, or it would move to one that has compiled nothing. */
  private poolFor(name: JobName): PoolName {
    const isQuery = name === 'answer' || name === 'draw';
    const isApart = this.pools.queries !== undefined || this.working.pending > 0;
    return isQuery && isApart && this.limits.most === Infinity ? 'queries' : 'usual';
  }

  private startPool(name: PoolName): Promise<Piscina> {
    const { most, resourceLimits } = this.limits;
    this.pools[name] ??= import('./pool').then(
      ({ Piscina }) =>
        new Piscina({
          filename: this.workerFile,
          minThreads: name === 'usual' ? Math.min(CORES, 2, most) : 1,
          maxThreads: Math.min(CORES + ANSWERING_THREADS + DRAWING_THREADS, most),
          resourceLimits,
          idleTimeout: IDLE_MILLISECONDS,
          recordTiming: false,
          // An idle thread must still hear that a trace was closed.
          atomics: 'disabled',
        }),
    );
    return this.pools[name];
  }

  /** How many threads could join one that is at work. */
  get helpers(): number {
    return this.hasThreads ? this.working.concurrency - 1 : 0;
  }

  run<Name extends JobName>(name: Name, input: JobInput<Name>, options: JobOptions): Promise<JobResult<Name>> {
    const queue = name === 'answer' ? this.answering : name === 'draw' ? this.drawing : this.working;
    return inTurn(queue, options.priority ?? 0, () => this.runLogged(name, input, options));
  }

  /**
   * Runs jobs that use the same code. Each thread compiles that for itself, which can take longer than the jobs. So one
   * thread stays with them, and others join it only when nothing else of their priority waits.
   */
  runAll<Name extends JobName>(name: Name, inputs: JobInput<Name>[], options: JobOptions): Promise<JobResult<Name>[]> {
    const { priority = 0 } = options;
    const starts: (() => Promise<unknown>)[] = [];
    const results = inputs.map(
      (input) =>
        new Promise<JobResult<Name>>((resolve, reject) => {
          starts.push(() => this.runLogged(name, input, options).then(resolve, reject));
        }),
    );
    const takeTurns = async (first: number, later: number) => {
      for (let next = first; starts.length > 0; next = later)
        await inTurn(this.working, next, async () => starts.shift()?.());
    };
    void takeTurns(priority, priority + STAYING);
    for (let helper = 0; helper < this.helpers; helper++) void takeTurns(priority - STAYING, priority - STAYING);
    return Promise.all(results);
  }

  /** Ends the threads, which frees all that they hold. A later job starts new ones. */
  async stop(): Promise<void> {
    const pools = Object.values(this.pools);
    this.pools = {};
    await Promise.all(pools.map(async (pool) => (await pool).destroy()));
  }

  private async runLogged<Name extends JobName>(name: Name, input: JobInput<Name>, options: JobOptions) {
    const start = performance.now();
    const result = await this.runNow(name, input, options);
    log('job %j', { name, of: (input as { name?: string }).name, start, end: performance.now() });
    return result;
  }

  private async runNow<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    { inline, signal, transferList }: JobOptions,
  ): Promise<JobResult<Name>> {
    signal?.throwIfAborted();
    if (inline || !this.hasThreads) return runJob({ name, input });
    const stop = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const onAbort = () => {
      timer = setTimeout(() => stop.abort(), name === 'answer' ? GRACE_MILLISECONDS : 0);
    };
    signal?.addEventListener('abort', onAbort);
    try {
      return await (await this.startPool(this.poolFor(name))).run(
        { name, input },
        { signal: stop.signal, transferList },
      );
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
    }
  }
}
