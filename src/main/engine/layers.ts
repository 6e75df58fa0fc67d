import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Layer } from '../../shared/analysis/layer';
import { layerKey, prerequisites } from '../../shared/analysis/layer-input';
import { matchedLayer } from '../../shared/analysis/matching/matched-layer';
import type { AnalysisOptions } from '../../shared/analysis/options';
import type { Subject, WholeIndex } from './analysis-jobs';
import type { JobOptions, Threads } from './threads';

/** Enough to flip one option back and forth without computing anything again. */
const VARIANTS_KEPT = 2;

/**
 * Under Electron, worker threads can allocate 8 GiB between them, and the engine's own thread 16 GiB more. A billion
 * events fit only if that thread allocates the messages, although it cannot serve chunks meanwhile.
 */
function outgrowsWorkers(layer: Layer<unknown>, index: WholeIndex): boolean {
  return 'electron' in process.versions && layer === matchedLayer && index.events > 400e6;
}

/** The layers of one trace. Each is loaded or computed once, as soon as those that it needs are there. */
export class Layers {
  private readonly results = new Map<string, Map<string, Promise<unknown>>>();
  private readonly writes = new Set<Promise<unknown>>();

  constructor(
    private readonly folder: string,
    /** An index that the user keeps outlives the code that analysed it. */
    private readonly buildId: string,
    private readonly threads: Threads,
    private readonly jobs: JobOptions,
  ) {}

  /** All that a layer or a query needs in order to run. */
  async subjectFor(
    work: Pick<Layer<unknown>, 'needs' | 'rawTimes'>,
    index: WholeIndex,
    options: AnalysisOptions,
  ): Promise<Subject> {
    const needed = prerequisites(work, options).map(async (layer) => [
      layer.name,
      await this.get(layer, index, options),
    ]);
    return { index, options, layers: Object.fromEntries(await Promise.all(needed)) };
  }

  get<Result>(layer: Layer<Result>, index: WholeIndex, options: AnalysisOptions): Promise<Result> {
    const key = layerKey(layer, options);
    const variants = this.results.get(layer.name) ?? new Map<string, Promise<unknown>>();
    this.results.set(layer.name, variants);
    const result = variants.get(key) ?? this.loadOrCompute(layer, key, index, options);
    variants.delete(key);
    variants.set(key, result);
    if (variants.size > VARIANTS_KEPT) variants.delete([...variants.keys()][0]);
    result.catch(() => variants.get(key) === result && variants.delete(key));
    return result as Promise<Result>;
  }

  /** Resolves once all computed layers are on disk, or have failed to get there. */
  async settled(): Promise<void> {
    await Promise.all(this.writes);
  }

  private async loadOrCompute(
    layer: Layer<unknown>,
    key: string,
    index: WholeIndex,
    options: AnalysisOptions,
  ): Promise<unknown> {
    const path = join(
      this.folder,
      `layer-${createHash('sha1')
        .update(this.buildId + key)
        .digest('hex')}`,
    );
    if (layer.stored && existsSync(path)) {
      // One that cannot be read is computed again.
      const loaded = await this.threads.run('loadLayer', { path }, this.jobs).catch(() => undefined);
      if (loaded !== undefined) return loaded;
    }
    const subject = await this.subjectFor(layer, index, options);
    const result = await this.threads.run(
      'computeLayer',
      { name: layer.name, subject },
      { ...this.jobs, inline: this.jobs.inline || outgrowsWorkers(layer, index) },
    );
    if (layer.stored) this.store(path, result);
    return result;
  }

  /** After the layers that wait for this one have been queued. Failing to store it loses only time. */
  private store(path: string, result: unknown): void {
    const write = new Promise(setImmediate)
      .then(() => this.threads.run('storeLayer', { path, result }, { inline: this.jobs.inline }))
      .catch(() => {})
      .finally(() => this.writes.delete(write));
    this.writes.add(write);
  }
}
