import type { Trace } from '../../index/trace';
import type { Layer, Query } from '../layer';
import { type AnalysisOptions, defaultOptions } from '../options';
import { inputOf } from './layer-input';

/** Computes layers and answers queries on the calling thread, each layer once. The engine does the same on many. */
export class Analysis {
  readonly options: AnalysisOptions;
  private readonly results = new Map<Layer<unknown>, unknown>();

  constructor(
    private readonly rawTrace: Trace,
    options: Partial<AnalysisOptions> = {},
  ) {
    this.options = { ...defaultOptions, ...options };
  }

  /** On the clocks that the layers use. */
  get trace(): Trace {
    return this.input({ needs: {} }).trace;
  }

  layer<Result>(layer: Layer<Result>): Result {
    if (!this.results.has(layer)) this.results.set(layer, layer.compute(this.input(layer)));
    return this.results.get(layer) as Result;
  }

  query<Parameters, Result>(query: Query<Parameters, Result>, parameters: Parameters): Result {
    return query.run(this.input(query), parameters);
  }

  private input(work: Pick<Layer<unknown>, 'needs' | 'rawTimes'>) {
    return inputOf(work, this.rawTrace, this.options, (layer) => this.layer(layer));
  }
}
