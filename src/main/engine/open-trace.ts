import type { Layer } from '../../shared/analysis/layer';
import { type AnalysisOptions, defaultOptions } from '../../shared/analysis/options';
import { inputOf } from '../../shared/analysis/runner/layer-input';
import type { Manifest } from '../../shared/index/manifest';
import type { Trace } from '../../shared/index/trace';
import type { QueryName, QueryParameters, QueryResult } from '../../shared/query/registry/queries';
import type { Question } from '../../shared/query/timeline/question';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { WorkName } from '../../shared/rpc/work';
import type { Subject } from './analysis-jobs';
import type { LoadedTrace } from './loaded-trace';
import type { Threads } from './threads';
import { traceOf } from './whole-index';

/** Indexing starts sooner without the code of all queries. */
const workNamed = async (name: WorkName) => (await import('../../shared/rpc/work')).workNamed(name);

export interface TraceWithOptions {
  trace: OpenTrace;
  options?: Partial<AnalysisOptions>;
}

/** One holder's use of a trace. */
export class OpenTrace {
  constructor(
    /** @internal */
    readonly loaded: LoadedTrace,
    private readonly threads: Threads,
    readonly close: () => Promise<void>,
  ) {}

  get identity(): TraceIdentity {
    return this.loaded.origin.identity;
  }

  get indexed(): Promise<Manifest> {
    return this.loaded.index.whole.then(({ decoded }) => decoded);
  }

  query<Name extends QueryName>(
    name: Name,
    parameters: QueryParameters<Name>,
    options?: Partial<AnalysisOptions>,
    signal?: AbortSignal,
  ): Promise<QueryResult<Name>> {
    return answer(
      this.threads,
      name,
      [{ trace: this, options }],
      parameters,
      this.loaded.jobs.inline,
      signal,
    ) as Promise<QueryResult<Name>>;
  }

  answersToDraw(name: QueryName, questions: Question[], options: AnalysisOptions): Promise<unknown[]> {
    const { layers, jobs } = this.loaded;
    return this.loaded.withIndex(async (index) => {
      const subject = await layers.subjectFor(await workNamed(name), index, options);
      return this.threads.run('draw', { name, subject, questions }, { inline: jobs.inline });
    });
  }

  /** A layer that some query needs. */
  layer<Result>(layer: Layer<Result>, options?: Partial<AnalysisOptions>): Promise<Result> {
    return this.loaded.withIndex((index) => this.loaded.layers.get(layer, index, { ...defaultOptions, ...options }));
  }

  /** The events themselves, to read on this thread, on the clocks that the options give. */
  read(options?: Partial<AnalysisOptions>): Promise<Trace> {
    return this.loaded.withIndex(async (index) => {
      const subject = await this.loaded.layers.subjectFor({ needs: {} }, index, { ...defaultOptions, ...options });
      return inputOf({ needs: {} }, traceOf(index), subject.options, (layer) => subject.layers[layer.name]).trace;
    });
  }
}

/** Runs a query or a task once the layers that it needs are there for each of its traces. */
export async function answer(
  threads: Threads,
  name: WorkName,
  traces: TraceWithOptions[],
  parameters: unknown,
  inline: boolean,
  signal?: AbortSignal,
): Promise<unknown> {
  const work = await workNamed(name);
  signal?.throwIfAborted();
  // Each trace wraps the rest, so that whichever index turns out to be damaged is rebuilt.
  const withSubjects = async (pending: Promise<Subject>[]): Promise<unknown> => {
    if (pending.length === traces.length)
      return threads.run('answer', { name, subjects: await Promise.all(pending), parameters }, { inline, signal });
    const { trace, options } = traces[pending.length];
    return trace.loaded.withIndex((index) => {
      const settings = { ...defaultOptions, ...options, argument: work.argumentOf?.(parameters) };
      const subject = trace.loaded.layers.subjectFor(work, index, settings);
      subject.catch(() => {});
      return withSubjects([...pending, subject]);
    });
  };
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal?.reason);
    signal?.addEventListener('abort', onAbort);
    withSubjects([])
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', onAbort));
  });
}
