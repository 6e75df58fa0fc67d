import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Layer } from '../../shared/analysis/layer';
import type { AnalysisOptions } from '../../shared/analysis/options';
import { partCountOf } from '../../shared/analysis/parts';
import { layerKey, prerequisites } from '../../shared/analysis/runner/layer-input';
import { DAMAGED_LAYER, digestOf, type LayerFolder } from './row-files';
import type { SharedJobs } from './shared-jobs';
import type { Subject } from './subject';
import type { JobOptions, Threads } from './threads';
import type { WholeIndex } from './whole-index';

/** Enough to flip one option back and forth without computing anything again. */
const VARIANTS_KEPT = 2;

const Priority = { drawn: 2, other: 1 };
/** A job that only one thread can do goes before those that all can share. */
const JOINING = 0.5;

/** Indexing starts sooner without the code of all layers. */
const registry = () => import('../../shared/rpc/work');

/** The layers of one trace. Each is loaded or computed once, as soon as those that it needs are there. */
export class Layers {
  private readonly results = new Map<string, Map<string, Promise<unknown>>>();
  private readonly writes = new Set<Promise<unknown>>();
  private manifestDigest?: string;
  private folder: LayerFolder;
  private shared?: SharedJobs;

  constructor(
    folder: string,
    /** An index that the user keeps outlives the code that analysed it. */
    private readonly buildId: string,
    private readonly threads: Threads,
    private readonly jobs: JobOptions,
    /** Whether a timeline waits for some of them. */
    private readonly isViewed: boolean,
  ) {
    this.folder = { path: folder, repairs: 0 };
  }

  /** From now on other processes run some of the jobs, and only the first of them stores layers. */
  shareWith(shared: SharedJobs): void {
    this.shared = shared;
  }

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
    return { index, options, folder: this.folder, layers: Object.fromEntries(await Promise.all(needed)) };
  }

  private get<Result>(layer: Layer<Result>, index: WholeIndex, options: AnalysisOptions): Promise<Result> {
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

  /** Layers read their stored rows long after they were loaded. If any are damaged, all are computed again. */
  async repairing<Result>(use: () => Promise<Result>): Promise<Result> {
    const { folder } = this;
    try {
      return await use();
    } catch (error) {
      if (!(error instanceof Error && error.message === DAMAGED_LAYER)) throw error;
      if (this.folder === folder) {
        this.folder = { ...folder, repairs: folder.repairs + 1 };
        this.results.clear();
      }
      return use();
    }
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
    // A user's folder may come to hold another run's index while this one is analysed.
    this.manifestDigest ??= digestOf(index.manifest);
    const digest = digestOf(this.buildId + this.manifestDigest + key);
    const path = join(this.folder.path, `layer-${digest}`);
    if (layer.stored && this.folder.repairs === 0 && existsSync(path)) {
      // One that cannot be read is computed again.
      const loaded = await this.threads.run('loadLayer', { path }, this.jobs).catch(() => undefined);
      if (loaded !== undefined) return loaded;
    }
    const known = layer.shortcut?.take(await this.get(layer.shortcut.from, index, options));
    const result = known ?? (await this.compute(layer, await this.subjectFor(layer, index, options), digest));
    if (layer.stored && this.shared?.isFirst !== false) this.store(path, result);
    return result;
  }

  private async compute(layer: Layer<unknown>, subject: Subject, digest: string): Promise<unknown> {
    const job = { name: layer.name, subject };
    const isDrawn = this.isViewed && (await registry()).isNeededToDraw(layer);
    const options = { ...this.jobs, priority: isDrawn ? Priority.drawn : Priority.other };
    const count = layer.computePart ? partCountOf(subject.index.events, subject.index.ranks) : 0;
    const inputs = Array.from({ length: count }, (_, part) => ({
      ...job,
      digest: `${digest} part ${part}`,
      part,
      count,
    }));
    const joinParts = (parts: unknown[]) =>
      this.threads.run('computeLayer', { ...job, digest, parts }, { ...options, priority: options.priority + JOINING });
    // After a repair, another process's results would refer to the damaged rows again.
    if (!this.shared || this.folder.repairs > 0)
      return joinParts(await this.threads.runAll('computePart', inputs, options));
    const parts = inputs.map((input) => () => this.threads.run('computePart', input, options));
    return this.shared.run({ digest, parts, join: joinParts });
  }

  /** Failing to store a layer loses only time. */
  private store(path: string, result: unknown): void {
    const write = this.threads
      .run('storeLayer', { path, result }, { inline: this.jobs.inline })
      .catch(() => {})
      .finally(() => this.writes.delete(write));
    this.writes.add(write);
  }
}
