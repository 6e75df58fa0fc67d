import type { MadeRun } from '../../shared/rpc/made-run';
import type { TraceListener, ViewerService } from '../../shared/rpc/protocol';
import type { CachedTrace } from '../../shared/rpc/services';
import type { TaskName, TaskParameters, TaskResult } from '../../shared/rpc/tasks';
import { indexAndAnalyseTogether } from './analyse-together';
import { Cache, defaultCacheFolder, defaultCacheLimit } from './cache';
import { exportTrace } from './converting';
import type { ExportTarget } from './export-target';
import { writeTrace } from './export-target';
import { refuseToReplaceInputs } from './inputs';
import type { Launch } from './launcher';
import { LoadedTrace } from './loaded-trace';
import { makeRun, type RunOrder } from './make-run';
import { answer, OpenTrace, type TraceWithOptions } from './open-trace';
import type { Origin } from './origin';
import { originOf, withMatchedTrace } from './origin-of';
import { RunStore } from './run-store';
import { Threads } from './threads';
import { connectViewer, type OpenTraces } from './viewer-connection';
import { writeIndex } from './write-index';

export interface EngineOptions {
  cacheFolder?: string;
  /** In bytes. */
  cacheLimit?: number;
  /** Changes with the code, and keys the cache. */
  buildId: string;
  /** Where the user may have added to the table of communication kernels. */
  kernelPatternsFile?: string;
  /** The built `worker.ts`. Without it, all runs on the calling thread. */
  workerFile?: string;
}

/** Reads, indexes and analyses traces, for the window, the server, the command line and scripts alike. */
export class Engine {
  readonly runs: RunStore;
  private readonly cache: Cache;
  private readonly threads: Threads;
  private readonly loaded = new Map<string, LoadedTrace>();
  private readonly viewed: OpenTraces = new Map();
  private readonly openedAhead = new Map<string, OpenTrace>();
  private readonly disposal = new AbortController();
  /** What `dispose` must wait for, so that nothing is left half written. */
  private readonly unfinished = new Set<Promise<unknown>>();
  /** A viewer needs this thread free, to get chunks and to cancel. */
  private hasViewers = false;

  constructor(private readonly options: EngineOptions) {
    this.cache = new Cache(options.cacheFolder ?? defaultCacheFolder(), options.cacheLimit ?? defaultCacheLimit());
    this.runs = new RunStore(this.cache.folder);
    this.threads = new Threads(options.workerFile);
  }

  connect(viewer: ViewerService): ReturnType<typeof connectViewer> {
    this.expectViewer();
    return connectViewer(this, viewer, this.viewed);
  }

  /** Answers without parsing. Indexing goes on afterwards, unless the cache has the trace. */
  async open(path: string, onEvent?: TraceListener): Promise<OpenTrace> {
    return this.hold(path, false, onEvent);
  }

  /** The same for a window, for which a large trace is skimmed first. */
  async openToView(path: string, onEvent: TraceListener): Promise<OpenTrace> {
    const ahead = this.openedAhead.get(path);
    this.openedAhead.delete(path);
    try {
      return this.hold(path, true, onEvent);
    } finally {
      void ahead?.close();
    }
  }

  /** Starts on a trace that a window will ask for once it is up. The window takes it over, so closing there cancels it. */
  openAhead(path: string): void {
    this.expectViewer();
    try {
      if (!this.openedAhead.has(path)) this.openedAhead.set(path, this.hold(path, true));
    } catch {
      // The window is told what is wrong when it asks.
    }
  }

  /** Runs a task on any number of open traces, or none. */
  task<Name extends TaskName>(
    name: Name,
    traces: TraceWithOptions[],
    parameters: TaskParameters<Name>,
    signal?: AbortSignal,
  ): Promise<TaskResult<Name>> {
    return answer(this.threads, name, traces, parameters, !this.hasViewers, signal) as Promise<TaskResult<Name>>;
  }

  /** With a `launch`, this process does only its share, and the tasks also analyse the index. */
  async writeIndex(
    path: string,
    folder: string,
    emit: TraceListener = () => {},
    launch: Launch | null = null,
  ): Promise<void> {
    const origin = this.originOf(path);
    refuseToReplaceInputs([folder], [path]);
    const { signal } = this.disposal;
    await this.track(
      launch
        ? indexAndAnalyseTogether({ ...launch, origin, folder, emit, signal }, this.threads, (index) =>
            this.open(index),
          )
        : writeIndex(origin, folder, emit, signal),
    );
  }

  /** Writes a trace in another format, on its recorded clocks. */
  convert(path: string, target: ExportTarget, emit: TraceListener = () => {}): Promise<void> {
    const { signal } = this.disposal;
    return this.track(
      withMatchedTrace(this.open.bind(this), path, emit, signal, (trace, inline) =>
        writeTrace(target, (folder) => exportTrace(this.threads, { ...trace, ...target, folder }, { inline, signal })),
      ),
    );
  }

  /** Simulates a skeleton or replays a trace, and writes that run: to `target`, or else among the engine's own runs. */
  makeRun(order: RunOrder, target?: ExportTarget, signal?: AbortSignal): Promise<MadeRun> {
    const signals = [this.disposal.signal, ...(signal ? [signal] : [])];
    const open = [...this.loaded.values()].map(({ origin }) => origin.identity.path);
    return this.track(makeRun(this.threads, order, target ?? this.runs.newTarget(order, open), signals));
  }

  cachedTraces(): { folder: string; limit: number; traces: CachedTrace[] } {
    return { folder: this.cache.folder, limit: this.cache.limit, traces: this.cache.list() };
  }

  /** A trace that is open is indexed again when it is next needed. */
  freeCachedTrace(id: string): void {
    this.cache.free(id);
  }

  /** Cancels all work, and removes any partial index. */
  async dispose(): Promise<void> {
    this.disposal.abort(new Error('Cancelled.'));
    await Promise.allSettled([...[...this.loaded.values()].map((trace) => this.unload(trace)), ...this.unfinished]);
    await this.threads.stop();
  }

  private expectViewer(): void {
    this.hasViewers = true;
    this.threads.start();
  }

  private hold(path: string, isViewed: boolean, onEvent?: TraceListener): OpenTrace {
    const origin = this.originOf(path);
    const trace = this.loaded.get(origin.identity.id) ?? this.load(origin, isViewed);
    const listener: TraceListener = (event) => onEvent?.(event);
    trace.listen(listener);
    return new OpenTrace(trace, this.threads, async () => {
      if (trace.listeners.delete(listener) && trace.listeners.size === 0) await this.unload(trace);
    });
  }

  private load(origin: Origin, isViewed: boolean): LoadedTrace {
    const { buildId } = this.options;
    const trace = new LoadedTrace(origin, this.cache, this.threads, {
      buildId,
      mayRunInline: !this.hasViewers,
      isViewed,
    });
    this.loaded.set(origin.identity.id, trace);
    // After a failure, the next attempt starts anew.
    trace.index.whole.then(
      () => this.tidy(),
      () => this.forget(trace),
    );
    return trace;
  }

  private originOf(path: string): Origin {
    return originOf(path, this.options, this.threads, this.open.bind(this));
  }

  private async unload(trace: LoadedTrace): Promise<void> {
    this.forget(trace);
    await this.track(trace.close());
    this.tidy();
  }

  private forget(trace: LoadedTrace): void {
    const { id } = trace.origin.identity;
    if (this.loaded.get(id) === trace) this.loaded.delete(id);
  }

  private tidy(): void {
    this.cache.tidy(new Set(this.loaded.keys()));
  }

  private track<Result>(work: Promise<Result>): Promise<Result> {
    this.unfinished.add(work);
    return work.finally(() => this.unfinished.delete(work));
  }
}
