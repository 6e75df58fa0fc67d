import { memoryStorage } from '../../index/stored-rows';
import type { Trace } from '../../index/trace';
import { beginJob } from '../../trace/page-cache';
import type { Layer, Query } from '../layer';
import { type AnalysisOptions, defaultOptions, type LayerSettings } from '../options';
import { partCountOf, partsOf } from '../parts';
import { inputOf, layerKey } from './layer-input';

/** Computes layers and answers queries on the calling thread, each layer once. The engine does the same on many. */
export class Analysis {
  readonly options: AnalysisOptions;
  private readonly results = new Map<Layer<unknown>, Map<string, unknown>>();

  constructor(
    private readonly rawTrace: Trace,
    options: Partial<AnalysisOptions> = {},
    private readonly partCount = partCountOf(rawTrace.events, rawTrace.definitions.processes.length),
  ) {
    this.options = { ...defaultOptions, ...options };
  }

  /** On the clocks that the layers use. */
  get trace(): Trace {
    return this.input({ needs: {} }).trace;
  }

  layer<Result>(layer: Layer<Result>, settings: LayerSettings = this.options): Result {
    const variants = this.results.get(layer) ?? new Map<string, unknown>();
    this.results.set(layer, variants);
    const key = layerKey(layer, settings);
    if (!variants.has(key)) variants.set(key, this.compute(layer, settings));
    return variants.get(key) as Result;
  }

  query<Parameters, Result>(query: Query<Parameters, Result>, parameters: Parameters): Result {
    return query.run(this.input(query, { ...this.options, argument: query.argumentOf?.(parameters) }), parameters);
  }

  private compute<Result>(layer: Layer<Result>, settings: LayerSettings): Result {
    const known = layer.shortcut?.take(this.layer(layer.shortcut.from, settings));
    if (known !== undefined) return known;
    const input = this.input(layer, settings);
    const parts = (layer.computePart ? partsOf(this.rawTrace, this.partCount) : []).map((part) => {
      beginJob();
      return layer.computePart?.(input, part);
    });
    beginJob();
    return layer.compute(input, parts);
  }

  private input(work: Pick<Layer<unknown>, 'needs' | 'rawTimes'>, settings: LayerSettings = this.options) {
    return inputOf(work, this.rawTrace, settings, memoryStorage, (layer) => this.layer(layer, settings));
  }
}
