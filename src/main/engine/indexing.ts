import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { sumOf } from '../../shared/base/lists';
import type { Source } from '../../shared/formats/format';
import { formatNamed } from '../../shared/formats/registry/formats';
import { type BlockInfo, INDEX_VERSION, type Manifest } from '../../shared/index/manifest';
import type { TraceEvent } from '../../shared/rpc/protocol';
import { isRefusedWrite } from '../disk/disk-files';
import { remove } from '../disk/housekeeping';
import type { IndexFolder } from './index-folder';
import { indexInStages, isWorthSplitting } from './index-in-stages';
import type { Prepared } from './index-jobs';
import { isWorthSkimming, type Preview } from './preview';
import { finishAll, TOGETHER } from './stopping-together';
import type { JobOptions, Threads } from './threads';

const PROGRESS_MILLISECONDS = 100;
/** The share of the time that goes to parsing, for a format that does that before its blocks. */
const PREPARATION_SHARE = 0.75;
const SKIM_SHARE = 0.25;

export interface IndexRequest extends JobOptions {
  folder: IndexFolder;
  /** Whether blocks that the disk refuses go to `folder.held`. */
  mayHold: boolean;
  emit(event: TraceEvent): void;
  /** Asked just before a block is read. The manifest has holes for those that another process writes. */
  claim?(block: number): boolean;
  /** With this, a large source is skimmed first. */
  preview?: Preview;
}

const sharedNumbers = (count: number) => new Float64Array(new SharedArrayBuffer(8 * count));

/** How far one pass over the blocks has come. The threads count into shared memory. */
class BytesRead {
  private readonly counts: Float64Array;

  constructor(private readonly sizes: number[]) {
    this.counts = sharedNumbers(sizes.length);
  }

  get share(): number {
    const { sizes, counts } = this;
    return (
      sizes.reduce((sum, size, block) => sum + Math.min(size, counts[block]), 0) / sizes.reduce((a, b) => a + b, 1)
    );
  }

  counterOf(block: number): Float64Array {
    return this.counts.subarray(block, block + 1);
  }

  finish(block: number): void {
    this.counts[block] = this.sizes[block];
  }
}

/** Prepares a source, while a second thread scans it if the format allows that. */
async function prepare(
  threads: Threads,
  job: { format: string; source: Source; scratch: string; progress: Float64Array },
  options: JobOptions,
  failure: AbortController,
): Promise<Prepared> {
  if (!formatNamed(job.format).scan || options.inline || threads.helpers === 0)
    return threads.run('prepare', job, options);
  const { port1, port2 } = new MessageChannel();
  const together = { ...options, priority: TOGETHER };
  const scanned = threads.run('scan', { ...job, port: port1 }, { ...together, transferList: [port1] });
  const prepared = threads.run('prepare', { ...job, port: port2 }, { ...together, transferList: [port2] });
  await finishAll([scanned, prepared], failure);
  return prepared;
}

/** Reads a source into the blocks of a folder, on all cores. The caller writes the manifest, or removes the folder. */
export async function indexSource(
  threads: Threads,
  located: { format: string; source: Source },
  { folder, mayHold, emit, claim, preview, inline, signal }: IndexRequest,
): Promise<Manifest> {
  const prepared = sharedNumbers(1);
  let blockShare = () => 0;
  const timer = setInterval(() => {
    const before = prepared[0] * PREPARATION_SHARE;
    emit({ type: 'progress', fraction: before + (1 - before) * blockShare() });
  }, PROGRESS_MILLISECONDS);
  const failure = new AbortController();
  const stop = () => failure.abort(signal?.reason);
  signal?.addEventListener('abort', stop);
  const options = { inline, signal: failure.signal };
  const scratch = join(folder.path, `scratch-${randomUUID()}`);
  try {
    signal?.throwIfAborted();
    makeScratch(scratch);
    const { outline, sourceBytes, recipe } = await prepare(
      threads,
      { format: located.format, source: located.source, scratch, progress: prepared },
      options,
      failure,
    );
    emit({ type: 'outline', outline });

    const { plans, definitions } = outline;
    const skims =
      preview && formatNamed(located.format).skimmer && isWorthSkimming(sourceBytes, definitions.locations.length);
    const [skimmed, read] = [new BytesRead(sourceBytes), new BytesRead(sourceBytes)];
    blockShare = () => (skims ? SKIM_SHARE * skimmed.share + (1 - SKIM_SHARE) * read.share : read.share);
    const jobFor = (block: number, progress: BytesRead) => ({
      folder: folder.path,
      recipe,
      block,
      plan: plans[block],
      bytesRead: progress.counterOf(block),
    });
    const skimBlock = async (block: number) => {
      const skim = await threads.run('skim', jobFor(block, skimmed), options);
      skimmed.finish(block);
      preview?.add(block, plans[block], skim);
      emit({ type: 'skim', index: block, skim: skim.info });
    };
    const allBytes = sumOf(sourceBytes, (bytes) => bytes);
    const writeBlock = async (block: number) => {
      const job = jobFor(block, read);
      const isLong =
        plans[block].locationCount === 1 && isWorthSplitting(sourceBytes[block], allBytes, threads.helpers + 1);
      // If that fails, one thread keeps in memory what the disk refused, or else meets the same error.
      const info = isLong && !inline && (await indexInStages(threads, job, scratch, failure.signal).catch(() => null));
      return info ? { info, held: undefined } : threads.run('indexBlock', { ...job, mayHold }, options);
    };
    const blocks: BlockInfo[] = [];
    const readBlock = async (block: number) => {
      if (claim && !claim(block)) return read.finish(block);
      const { info, held } = await writeBlock(block);
      if (held) folder.held[block] = held;
      read.finish(block);
      blocks[block] = info;
      emit({ type: 'block', index: block, block: info });
    };
    // One loop for each thread, so that no block is chosen or claimed before a thread is free for it.
    const [unskimmed, unread] = [(skims ? plans : []).keys(), new Set(plans.keys())];
    const loops = Array.from({ length: threads.helpers + 1 }, async () => {
      for (const block of unskimmed) await skimBlock(block);
      while (unread.size > 0) {
        const [next] = unread;
        const block = preview?.mostWanted(unread) ?? next;
        unread.delete(block);
        await readBlock(block);
      }
    });
    await finishAll(loops, failure);
    return { ...outline, version: INDEX_VERSION, blocks };
  } finally {
    clearInterval(timer);
    signal?.removeEventListener('abort', stop);
    remove(scratch);
  }
}

/** Most traces need no scratch space, so only those that do should fail without it. */
function makeScratch(path: string): void {
  try {
    mkdirSync(path);
  } catch (error) {
    if (!isRefusedWrite(error)) throw error;
  }
}
