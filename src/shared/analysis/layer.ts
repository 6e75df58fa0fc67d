import type { Trace } from '../index/trace';
import type { LayerSettings } from './options';
import { Team } from './team';

export type Needs = Record<string, Layer<unknown>>;

/** The trace, the options, and the result of each needed layer under its key. */
export type Input<N extends Needs> = { trace: Trace; options: LayerSettings } & {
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
  /**
   * Asked once all the layers that need it have run, with their results by name. If they have made it redundant, a large
   * trace's copy is released, and computed again for whoever asks later.
   */
  isSuperseded?(readers: Record<string, unknown>): boolean;
  compute(input: Input<N>): Result;
  /** The same on several threads. */
  teamwork?: Teamwork<Result, N, unknown>;
}

/** One thread prepares a workspace in shared memory. Then one leads, and those that have nothing else to do help. */
export interface Teamwork<Result, N extends Needs, Workspace> {
  prepare(input: Input<N>): Workspace;
  lead(input: Input<N>, workspace: Workspace, team: Team): Result;
  help(input: Input<N>, workspace: Workspace, team: Team): void;
}

export function defineLayer<Result, N extends Needs>(layer: Layer<Result, N>): Layer<Result> {
  return layer as Layer<Result>;
}

export function defineTeamLayer<Result, N extends Needs, Workspace>({
  prepare,
  lead,
  help,
  ...layer
}: Omit<Layer<Result, N>, 'compute' | 'teamwork'> & Teamwork<Result, N, Workspace>): Layer<Result> {
  const compute = (input: Input<N>) => lead(input, prepare(input), new Team());
  return defineLayer({ ...layer, compute, teamwork: { prepare, lead, help } });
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
