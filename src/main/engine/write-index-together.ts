import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Manifest } from '../../shared/index/manifest';
import type { TraceListener } from '../../shared/rpc/protocol';
import { namesIn, orElse, remove } from '../disk/housekeeping';
import { Claims } from './claims';
import { blockPath, encodeManifest, isIndexFolder, SOURCE_ID, writeManifest } from './index-folder';
import type { Launch } from './launcher';
import { builderOf, checkUnchanged, type Origin } from './origin';
import { checkIndexTarget } from './write-index';

// Tasks talk only through a folder that they all see. Each claims the next free block, and leaves a receipt for it.
// The first to find all receipts claims the manifest, and moves the blocks into place. So it does not matter how many
// tasks there are, or when they start. After a failure the folder stays, for the next attempt.

const POLL_MILLISECONDS = 100;
const MANIFEST_UNIT = 'manifest';

const textOf = (path: string) => orElse(null, () => readFileSync(path, 'utf8'));
const unitOf = (block: number) => `block-${block}`;

export interface Share extends Launch {
  origin: Origin;
  folder: string;
  emit: TraceListener;
  signal: AbortSignal;
  /** In milliseconds: after so long, the work of a silent task is done again. */
  silence?: number;
}

class Task {
  private readonly target: string;
  private readonly staging: string;
  private readonly claims: Claims;

  constructor(private readonly share: Share) {
    this.target = resolve(share.folder);
    this.staging = `${this.target}.${share.origin.identity.id.slice(0, 8)}.part`;
    this.claims = new Claims(this.staging, share.silence);
  }

  async run(): Promise<boolean> {
    try {
      checkIndexTarget(this.target);
      if (!this.isDone()) mkdirSync(this.staging, { recursive: true });
      // A task may start only after the others have finished.
      while (!this.isDone()) {
        const manifest = await this.indexFreeBlocks();
        this.join(manifest);
        if (this.share.task !== 0) return await this.watchOthers(manifest);
        await this.waitForOthers(manifest);
      }
    } catch (error) {
      if (!this.isDone()) throw error;
    } finally {
      this.claims.close();
      if (this.isDone() || !this.share.origin.isUnchanged()) remove(this.staging);
    }
    return true;
  }

  private isDone(): boolean {
    return isIndexFolder(this.target) && textOf(join(this.target, SOURCE_ID)) === this.share.origin.identity.id;
  }

  private receiptOf(block: number): string {
    return join(this.staging, `${unitOf(block)}.done`);
  }

  private missingBlocks({ plans }: Manifest): number[] {
    const names = new Set(namesIn(this.staging));
    return [...plans.keys()].filter((block) => !names.has(`${unitOf(block)}.done`));
  }

  private indexFreeBlocks(): Promise<Manifest> {
    const { origin, task, emit, signal } = this.share;
    return builderOf(origin)({
      folder: { path: this.staging, trusted: true, held: {} },
      mayHold: false,
      // The heartbeat needs this thread.
      inline: false,
      signal,
      claim: (block) => !existsSync(this.receiptOf(block)) && this.claims.take(unitOf(block)),
      emit: (event) => {
        if (event.type !== 'block') return task === 0 && emit(event);
        const path = this.receiptOf(event.index);
        writeFileSync(`${path}.part`, JSON.stringify(event.block));
        renameSync(`${path}.part`, path);
        this.claims.finish(unitOf(event.index));
      },
    });
  }

  /** Puts the index in place, if all its blocks are there and no other task does so. */
  private join(manifest: Manifest): void {
    const { staging, target } = this;
    // The claim is free again once a task that has finished clears the folder.
    if (this.missingBlocks(manifest).length > 0 || !this.claims.take(MANIFEST_UNIT) || this.isDone()) return;
    checkUnchanged(this.share.origin);
    // Other tasks may still be creating files in the shared folder, so the index gets one that they never touch.
    const whole = join(staging, 'whole');
    mkdirSync(whole, { recursive: true });
    const blocks = manifest.plans.map((_, block) => {
      if (!existsSync(blockPath(whole, block))) renameSync(blockPath(staging, block), blockPath(whole, block));
      return JSON.parse(readFileSync(this.receiptOf(block), 'utf8'));
    });
    writeManifest(whole, encodeManifest({ ...manifest, blocks }));
    writeFileSync(join(whole, SOURCE_ID), this.share.origin.identity.id);
    checkIndexTarget(target);
    if (existsSync(target)) renameSync(target, join(staging, 'replaced'));
    renameSync(whole, target);
  }

  /** Whether the index comes to be in place. Only the first task takes over from one that has failed. */
  private async watchOthers(manifest: Manifest): Promise<boolean> {
    while (!this.isDone()) {
      const missing = this.missingBlocks(manifest).map(unitOf);
      if (missing.some((unit) => this.claims.isAbandoned(unit))) return this.isDone();
      if (missing.length === 0) this.join(manifest);
      if (missing.length === 0 && this.claims.isAbandoned(MANIFEST_UNIT)) return this.isDone();
      await sleep(POLL_MILLISECONDS, null, { signal: this.share.signal });
    }
    return true;
  }

  /** Until the index is in place, or a block is free again. */
  private async waitForOthers(manifest: Manifest): Promise<void> {
    while (!this.isDone()) {
      const missing = this.missingBlocks(manifest);
      if (missing.filter((block) => this.claims.reclaim(unitOf(block))).length > 0) return;
      if (missing.length === 0 && this.claims.reclaim(MANIFEST_UNIT)) this.join(manifest);
      else await sleep(POLL_MILLISECONDS, null, { signal: this.share.signal });
    }
  }
}

/** One task's part in writing an index. It says whether the whole index is in place, as it always is for task 0. */
export const writeIndexTogether = (share: Share): Promise<boolean> => new Task(share).run();
