import { createHash, type Hash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';
import PQueue from 'p-queue';
import type { TraceKey } from '../../shared/user-data/service';
import { locate } from '../engine/locate';

// Users' notes are found by these keys. A change to one needs a migration, as from `formerTraceKey` to `traceKey`.

const MAIN_SAMPLE_BYTES = 1 << 18;
/** Less of each, as a folder may hold thousands. */
const RANK_SAMPLE_BYTES = 1 << 14;
/** Hides the latency of a cluster's file system. */
const FILES_AT_ONCE = 16;

const isFile = async (path: string) => (await stat(path).catch(() => null))?.isFile() === true;

/** Of a file's size and both its ends. */
async function hashOfFile(path: string, sampleBytes: number): Promise<Hash> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const hash = createHash('sha256').update(String(size));
    for (const position of [0, Math.max(0, size - sampleBytes)]) {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(sampleBytes), position });
      hash.update(buffer.subarray(0, bytesRead));
    }
    return hash;
  } finally {
    await file.close();
  }
}

/** Only the files that the trace is read from count, so a log or a figure may be saved beside them. */
async function hashOfAllFiles(path: string): Promise<Hash> {
  const { files } = locate(path, '').source;
  const digestOf = async (file: string) =>
    (await isFile(file)) ? (await hashOfFile(file, RANK_SAMPLE_BYTES)).digest('hex') : '';
  const digests = await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(files.map((file) => () => digestOf(file)));
  return createHash('sha256').update(digests.sort().join(''));
}

const keyOf = (hash: Hash, part: string): TraceKey => hash.update(part).digest('hex').slice(0, 32);

/** Names a trace by its content. A `part` of a trace has its own times and ranks, and so its own key. */
export async function traceKey(path: string, part: string): Promise<TraceKey> {
  // An OTF2 anchor can be the same for two runs. The definitions hold each run's start time and length.
  const main = path.replace(/\.otf2$/i, '.def');
  return keyOf((await isFile(main)) ? await hashOfFile(main, MAIN_SAMPLE_BYTES) : await hashOfAllFiles(path), part);
}

/** As in release 0.1.0, which knew a trace with no main file by its path. */
export async function formerTraceKey(path: string, part: string): Promise<TraceKey> {
  const main = path.replace(/\.otf2$/, '.def');
  return keyOf(
    (await isFile(main)) ? await hashOfFile(main, MAIN_SAMPLE_BYTES) : createHash('sha256').update(path),
    part,
  );
}
