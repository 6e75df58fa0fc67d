import { checkLimit, limits } from '../../trace/limits';
import { BatchMemory } from '../bytes/batches';
import { withWindow } from '../bytes/byte-window';
import type { Batch, Preparation, Scan } from '../format';
import { PacketFinder, type Place } from './packet-finder';
import { ROW_WORDS } from './packet-rows';

const BATCH_WORDS = ROW_WORDS << 13;

/** The last batch of a file that breaks off says at which byte. */
export type FilePlace = Place & { file: number; cutAt?: number };

export const scan: Scan<FilePlace> = async ({ files: paths }, { files, progress }, use) => {
  const memory = new BatchMemory();
  for (const [file, path] of paths.entries()) {
    const onProgress = (fraction: number) => progress((file + fraction) / paths.length);
    const cutAt = await scanFile(path, { files, progress: onProgress }, memory, (batch) =>
      use({ ...batch, note: { ...batch.note, file } }),
    );
    if (cutAt === null) continue;
    const note = { file, cutAt, offset: cutAt, isUnpacked: false, damaged: [] };
    await use({ bytes: memory.copy(new Uint8Array(0)), rows: memory.rows(0), note });
  }
  return null;
};

/** Makes a `Row` of each packet, also of those inside compressed ones. Gives the byte at which the file breaks off. */
function scanFile(
  path: string,
  { files, progress }: Pick<Preparation, 'files' | 'progress'>,
  memory: BatchMemory,
  use: (batch: Batch<Place>) => void | Promise<void>,
): Promise<number | null> {
  const size = files.status(path)?.size ?? 0;
  let unpacked = 0;
  let damaged: number[] = [];

  /** Returns how many of the bytes are done with. */
  async function send(finder: PacketFinder, source: Uint8Array, isLast: boolean, offset: number, isUnpacked = false) {
    let at = 0;
    do {
      // Whole words are copied much faster.
      const start = at - (at % 8);
      const note = { offset: isUnpacked ? offset : offset + start, isUnpacked, damaged };
      damaged = [];
      const rows = memory.rows(BATCH_WORDS);
      const used = finder.find(source.subarray(start), (at - start) | 0, isLast, rows, note);
      at = start + finder.at;
      await use({ bytes: memory.copy(source.subarray(start, at)), rows: rows.subarray(0, used), note });
      const { compressed } = finder;
      if (compressed && (isUnpacked || !(await sendUnpacked(compressed.bytes, compressed.offset))))
        damaged.push(compressed.offset);
    } while (finder.isPaused || damaged.length > 0);
    return at;
  }

  async function sendUnpacked(packed: Uint8Array, offset: number): Promise<boolean> {
    const bytes = files.inflate(packed);
    if (!bytes) return false;
    unpacked += bytes.length;
    if (unpacked > limits['bytes in one record']) checkLimit('unpacked bytes for each packed byte', unpacked / size);
    const finder = new PacketFinder();
    await send(finder, bytes, true, offset, true);
    return finder.lostAt === null;
  }

  return withWindow(files, path, progress, async (window) => {
    const finder = new PacketFinder();
    do {
      await window.more();
      window.at = await send(finder, window.bytes.subarray(0, window.end), window.isLast, window.offset);
    } while (!window.isLast);
    return finder.lostAt ?? window.cutAt;
  });
}
