import type { Input, Layer, Needs } from '../../shared/analysis/layer';
import { type AnalysisOptions, defaultOptions } from '../../shared/analysis/options';
import type { Manifest } from '../../shared/index/manifest';
import type { Trace } from '../../shared/index/trace';
import type { QueryName, QueryParameters, QueryResult } from '../../shared/query/registry/queries';
import type { Question } from '../../shared/query/timeline/question';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { WorkName } from '../../shared/rpc/work';
import type { DrawingWork } from '../../shared/scene/source';
import type { LoadedTrace } from './loaded-trace';
import { inputFor, type Subject } from './subject';
import type { Threads } from './threads';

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

  /** With a `reference`, `name` is a task about that trace and this one. */
  async answersToDraw(
    name: DrawingWork,
    questions: Question[],
    options: AnalysisOptions,
    reference?: TraceWithOptions,
  ): Promise<unknown[]> {
    const traces = [...(reference ? [reference] : []), { trace: this, options }];
    return withSubjects(await workNamed(name), traces, undefined, (subjects) =>
      this.threads.run('draw', { name, subjects, questions }, { inline: this.loaded.jobs.inline }),
    );
  }

  /** A layer that some query needs. */
  async layer<Result>(layer: Layer<Result>, options?: Partial<AnalysisOptions>): Promise<Result> {
    return (await this.input({ layer }, options)).layer as Result;
  }

  /** The events themselves, to read on this thread, on the clocks that the options give. */
  async read(options?: Partial<AnalysisOptions>): Promise<Trace> {
    return (await this.input({}, options)).trace;
  }

  private input(needs: Needs, options?: Partial<AnalysisOptions>): Promise<Input<Needs>> {
    return this.loaded.withIndex(async (index) =>
      inputFor({ needs }, await this.loaded.layers.subjectFor({ needs }, index, { ...defaultOptions, ...options })),
    );
  }
}

/** Each trace wraps the rest, so that whichever index turns out to be damaged is rebuilt. */
function withSubjects<Result>(
  work: Awaited<ReturnType<typeof workNamed>>,
  traces: TraceWithOptions[],
  argument: number | undefined,
  use: (subjects: Subject[]) => Promise<Result>,
): Promise<Result> {
  const withRest = async (pending: Promise<Subject>[]): Promise<Result> => {
    if (pending.length === traces.length) return use(await Promise.all(pending));
    const { trace, options } = traces[pending.length];
    return trace.loaded.withIndex((index) => {
      const settings = { ...defaultOptions, ...options, argument };
      const subject = trace.loaded.layers.subjectFor(work, index, settings);
      subject.catch(() => {});
      return withRest([...pending, subject]);
    });
  };
  return withRest([]);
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
  const run = (subjects: Subject[]) => threads.run('answer', { name, subjects, parameters }, { inline, signal });
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal?.reason);
    signal?.addEventListener('abort', onAbort);
    withSubjects(work, traces, work.argumentOf?.(parameters), run)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', onAbort));
  });
}
