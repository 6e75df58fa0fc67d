import type { RowStorage } from '../index/stored-rows';
import type { Trace } from '../index/trace';
import type { LayerSettings } from './options';
import type { Part } from './parts';

export type Needs = Record<string, Layer<unknown>>;

/** The trace, the options, the storage for long tables, and the result of each needed layer under its key. */
export type Input<N extends Needs> = { trace: Trace; options: LayerSettings; storage: RowStorage } & {
  [Key in keyof N]: N[Key] extends Layer<infer Result> ? Result : never;
};

/**
 * One result of the analysis. The engine computes it at most once, on any thread, beside the layers that it does
 * not need. So a result is plain data and typed arrays, and nobody changes it afterwards.
 */
export interface Layer<Result, N extends Needs = Needs> {
  /** Unique. */
  name: string;
  needs: N;
  /** The options that it reads, besides `clockCorrection`. */
  options?: (keyof LayerSettings)[];
  /** It gets the trace on raw clocks. Only the clock layer and what that needs say so. */
  rawTimes?: boolean;
  /** It is written beside the index, because reading it is quicker than computing it. */
  stored?: boolean;
  /** The timeline draws it, so it and all that it needs are computed before what only panels show. */
  drawn?: boolean;
  /** Each thread that needs it computes its own, so it may hold paged tables. It must be quick. */
  isView?: boolean;
  /** Where this gives the result, its other needs are not computed. So a stage that few traces need costs the rest nothing. */
  shortcut?: Shortcut<Result>;
  /** With this, each part of the trace is a job of its own, and `compute` joins their results. */
  computePart?(input: Input<N>, part: Part): unknown;
  compute(input: Input<N>, parts: unknown[]): Result;
}

interface Shortcut<Result> {
  from: Layer<unknown>;
  take(known: unknown): Result | undefined;
}

/** `from` is one of the layer's needs, and no view. `take` must be quick, because it runs outside any job. */
export const shortcut = <Known, Result>(
  from: Layer<Known>,
  take: (known: Known) => Result | undefined,
): Shortcut<Result> => ({ from, take });

type Definition<Result, N extends Needs> = Omit<Layer<Result, N>, 'isView' | 'computePart' | 'compute'>;

export function defineLayer<Result, N extends Needs>(
  layer: Definition<Result, N> & { compute(input: Input<N>): Result },
): Layer<Result> {
  return layer as Layer<Result>;
}

/** A layer that works on a few ranks at a time. Its long tables go to `storage`, and its result only says where. */
export function definePartedLayer<Result, N extends Needs, OfPart>({
  join,
  ...layer
}: Definition<Result, N> & {
  computePart(input: Input<N>, part: Part): OfPart;
  join(parts: OfPart[], input: Input<N>): Result;
}): Layer<Result> {
  return { ...layer, compute: (input, parts) => join(parts as OfPart[], input as Input<N>) } as Layer<Result>;
}

/** A layer that opens the stored tables of others. */
export function defineView<Result, N extends Needs>(
  view: Omit<Definition<Result, N>, 'stored'> & { compute(input: Input<N>): Result },
): Layer<Result> {
  return { ...view, isView: true } as Layer<Result>;
}

/** A question about a trace. The window, the command line and scripts all ask through these. */
export interface Query<Parameters, Result, N extends Needs = Needs> {
  needs: N;
  /** For a layer that has one result for each function or the like: which of them it needs. */
  argumentOf?(parameters: Parameters): number;
  run(input: Input<N>, parameters: Parameters): Result;
}

export function defineQuery<Parameters, Result, N extends Needs>(
  query: Query<Parameters, Result, N>,
): Query<Parameters, Result> {
  return query as Query<Parameters, Result>;
}
