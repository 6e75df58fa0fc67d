import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';
import type { TraceKey } from '../../shared/user-data/service';

const SAMPLE_BYTES = 1 << 18;

/**
 * A hash of the size and both ends of the trace's main file, or of its path where it has no such file.
 * A `part` of a trace has its own times and ranks, and so its own key.
 * Users' notes are found by it, so it must never change.
 */
export async function traceKey(path: string, part: string): Promise<TraceKey> {
  const hash = createHash('sha256');
  // An OTF2 anchor can be the same for two runs. The definitions hold each run's start time and length.
  const main = path.replace(/\.otf2$/, '.def');
  const status = await stat(main).catch(() => null);
  if (status?.isFile()) {
    const file = await open(main);
    try {
      hash.update(String(status.size));
      for (const position of [0, Math.max(0, status.size - SAMPLE_BYTES)]) {
        const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(SAMPLE_BYTES), position });
        hash.update(buffer.subarray(0, bytesRead));
      }
    } finally {
      await file.close();
    }
  } else hash.update(path);
  return hash.update(part).digest('hex').slice(0, 32);
}
