import { join } from 'node:path';
import { WORDS_PER_CELL } from '../../shared/index/cells';
import type { BlockInfo } from '../../shared/index/manifest';
import type { CellSpan } from '../../shared/index/summaries';
import type { BlockJob } from './index-jobs';
import { openPageChannel } from './page-channel';
import { finishAll, TOGETHER } from './stopping-together';
import type { Threads } from './threads';

// A long location would keep one thread busy while the others idle. So one thread decodes it and follows its calls,
// a second sums up, encodes and writes the pages as they come, and then all threads summarise a stretch of time each.
// One builder still sees every event in order, so the file is the same to the byte, also for a damaged source.

/** A smaller source is read before a second thread has optimised its code. */
const FEWEST_BYTES = 48 << 20;
/** Of one thread's share of the trace. Below this, the other threads have work of their own for nearly as long. */
const FEWEST_SHARES = 1.5;

export function isWorthSplitting(bytes: number, allBytes: number, threads: number): boolean {
  return threads > 1 && bytes > Math.max(FEWEST_BYTES, (FEWEST_SHARES * allBytes) / threads);
}

function stretchesOf({ level, firstCell, cells }: CellSpan, count: number): CellSpan[] {
  const edge = (nth: number) => Math.floor((nth * cells) / count);
  return Array.from({ length: count }, (_, nth) => ({
    level,
    firstCell: firstCell + edge(nth),
    cells: edge(nth + 1) - edge(nth),
  }));
}

/** Writes the file of a block with one location. `scratch` lies on the disk of the index. */
export async function indexInStages(
  threads: Threads,
  job: BlockJob,
  scratch: string,
  signal: AbortSignal,
): Promise<BlockInfo> {
  const failure = new AbortController();
  const stop = () => failure.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', stop);
  try {
    const options = { inline: false, signal: failure.signal, priority: TOGETHER };
    const draft = join(scratch, `pages-${job.block}`);
    const [sending, receiving] = openPageChannel();
    const built = threads.run('buildPages', { ...job, end: sending }, { ...options, transferList: [sending.port] });
    const written = threads.run(
      'writeDraft',
      { ...job, end: receiving, draft },
      { ...options, transferList: [receiving.port] },
    );
    await finishAll([built, written], failure);

    const { info, finest } = await written;
    const grid = new Uint32Array(new SharedArrayBuffer(4 * WORDS_PER_CELL * (finest?.cells ?? 0)));
    const summarised = (finest ? stretchesOf(finest, threads.helpers + 1) : []).map((span) => {
      const row = grid.subarray((span.firstCell - (finest as CellSpan).firstCell) * WORDS_PER_CELL);
      return threads.run('summariseDraft', { ...job, draft, info, span, row }, options);
    });
    await finishAll(summarised, failure);
    return await threads.run('finishDraft', { ...job, draft, info, finest, grid }, options);
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
