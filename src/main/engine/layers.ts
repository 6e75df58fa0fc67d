import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Layer } from '../../shared/analysis/layer';
import type { AnalysisOptions } from '../../shared/analysis/options';
import { layerKey, prerequisites } from '../../shared/analysis/runner/layer-input';
import { Team } from '../../shared/analysis/team';
import type { Subject } from './analysis-jobs';
import { collectOnAllThreads } from './forgetting';
import type { JobOptions, Threads } from './threads';
import type { WholeIndex } from './whole-index';

/** Enough to flip one option back and forth without computing anything again. */
const VARIANTS_KEPT = 2;

/** What the leader of a team does alone would leave more of them idle. */
const MOST_HELPERS = 3;

/** Below this, a superseded layer takes too little memory to be worth computing again. Above, a third of all. */
export const MANY_EVENTS = 50e6;

const Priority = { drawn: 2, other: 1, helping: -1 };

/** Indexing starts sooner without the code of all layers. */
const registry = () => import('../../shared/rpc/work');

const digestOf = (data: string | Uint8Array) => createHash('sha1').update(data).digest('hex');

/** The layers of one trace. Each is loaded or computed once, as soon as those that it needs are there. */
export class Layers {
  private readonly results = new Map<string, Map<string, Promise<unknown>>>();
  private readonly writes = new Set<Promise<unknown>>();
  private manifestDigest?: string;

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
    // A user's folder may come to hold another run's index while this one is analysed.
    this.manifestDigest ??= digestOf(index.manifest);
    const path = join(this.folder, `layer-${digestOf(this.buildId + this.manifestDigest + key)}`);
    if (layer.stored && existsSync(path)) {
      // One that cannot be read is computed again.
      const loaded = await this.threads.run('loadLayer', { path }, this.jobs).catch(() => undefined);
      if (loaded !== undefined) return loaded;
    }
    const subject = await this.subjectFor(layer, index, options);
    const result = await this.compute(layer, subject);
    if (index.events >= MANY_EVENTS)
      for (const need of Object.values(layer.needs)) void this.releaseIfSuperseded(need, options);
    if (layer.stored) this.store(path, result);
    return result;
  }

  private async compute(layer: Layer<unknown>, subject: Subject): Promise<unknown> {
    const { threads } = this;
    const job = { name: layer.name, subject };
    const options = {
      ...this.jobs,
      priority: (await registry()).isNeededToDraw(layer) ? Priority.drawn : Priority.other,
    };
    const helpers = layer.teamwork && !options.inline ? Math.min(threads.helpers, MOST_HELPERS) : 0;
    if (helpers === 0) return threads.run('computeLayer', job, options);

    const team = new Team();
    const workspace = await threads.run('workInTeam', { ...job, step: 'prepare' }, options);
    const join = (step: 'lead' | 'help', priority: number) =>
      threads.run('workInTeam', { ...job, step, workspace, board: team.board }, { ...options, priority });
    return new Promise((resolve, reject) => {
      join('lead', options.priority).then(resolve, reject);
      for (let helper = 0; helper < helpers; helper++) join('help', Priority.helping).catch(reject);
    }).finally(() => team.dismiss());
  }

  private async releaseIfSuperseded(layer: Layer<unknown>, options: AnalysisOptions): Promise<void> {
    if (!layer.isSuperseded) return;
    const readers: Record<string, unknown> = {};
    for (const reader of (await registry()).readersOf(layer)) {
      // One that has yet to be asked for comes here again when it has run.
      readers[reader.name] = await this.results
        .get(reader.name)
        ?.get(layerKey(reader, options))
        ?.catch(() => {});
      if (readers[reader.name] === undefined) return;
    }
    // By the next turn, the job that read it last has let go too.
    if (layer.isSuperseded(readers) && this.results.delete(layer.name)) setTimeout(collectOnAllThreads);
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
