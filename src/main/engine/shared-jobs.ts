import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { orElse, remove } from '../disk/housekeeping';
import { Claims } from './claims';
import type { Threads } from './threads';

const POLL_MILLISECONDS = 20;

/** The jobs that compute one layer. */
interface LayerJobs {
  digest: string;
  parts: (() => Promise<unknown>)[];
  join(parts: unknown[]): Promise<unknown>;
}

/**
 * Shares out the jobs of an analysis among a launcher's tasks, through a folder that they all see. Every task asks for the
 * same layers. Whoever has a free thread claims the next job, and leaves its result in the folder. The first task
 * makes the folder, and removes it when it has its answer.
 */
export class SharedJobs {
  private readonly claims: Claims;
  /** So that no job is claimed before a thread is free for it. */
  private readonly turns: PQueue;

  constructor(
    private readonly folder: string,
    readonly isFirst: boolean,
    private readonly threads: Threads,
    private readonly signal: AbortSignal,
    silence?: number,
  ) {
    if (isFirst) {
      // What a killed attempt left may refer to an index that is gone.
      this.removeFolder();
      mkdirSync(folder, { recursive: true });
    }
    this.claims = new Claims(folder, silence);
    this.turns = new PQueue({ concurrency: threads.helpers + 1 });
  }

  /** Whether the first task has no use for this one: it has ended, or has yet to start. */
  get isOver(): boolean {
    return !existsSync(this.folder);
  }

  async run({ digest, parts, join: joinParts }: LayerJobs): Promise<unknown> {
    const units = parts.map((job, part) => [`${digest}-${part}`, job] as const);
    await this.finish(units, 0);
    const joined = async () => joinParts(await Promise.all(units.map(([unit]) => this.resultOf(unit))));
    await this.finish([[digest, joined]], 1);
    return this.resultOf(digest);
  }

  close(): void {
    this.turns.clear();
    this.claims.close();
    if (this.isFirst) this.removeFolder();
  }

  /** Until all have a result, whichever task runs them. */
  private async finish(units: (readonly [string, () => Promise<unknown>])[], priority: number): Promise<void> {
    const attempt = (unit: string, job: () => Promise<unknown>) =>
      this.turns.add(
        async () => {
          if (existsSync(this.pathOf(unit)) || !this.claims.take(unit)) return;
          await this.threads.run('storeLayer', { path: this.pathOf(unit), result: await job() }, { inline: true });
          this.claims.finish(unit);
        },
        { priority },
      );
    await Promise.all(units.map(([unit, job]) => attempt(unit, job)));
    for (const [unit, job] of units)
      while (!existsSync(this.pathOf(unit))) {
        if (this.claims.reclaim(unit)) await attempt(unit, job);
        else await sleep(POLL_MILLISECONDS, null, { signal: this.signal });
      }
  }

  private resultOf(unit: string): Promise<unknown> {
    return this.threads.run('loadLayer', { path: this.pathOf(unit) }, { inline: true });
  }

  private pathOf(unit: string): string {
    return join(this.folder, `${unit}.result`);
  }

  /** Under another name, so that no task adds a claim meanwhile. */
  private removeFolder(): void {
    const doomed = `${this.folder}-${randomUUID()}`;
    orElse(undefined, () => renameSync(this.folder, doomed));
    remove(doomed);
  }
}
