import { deserialize, serialize } from 'node:v8';
import type { MessagePort } from 'node:worker_threads';
import type { Files, Scan, Source } from '../../shared/formats/format';
import { formatNamed } from '../../shared/formats/registry/formats';
import { type BlockInfo, type BlockPlan, type Outline, planBlocks } from '../../shared/index/manifest';
import { MemoryStore } from '../../shared/index/memory-index';
import { type Skim, skimBlock } from '../../shared/index/skim';
import { writeBlock } from '../../shared/index/write-block';
import type { LocationReader } from '../../shared/trace/builder';
import type { Definitions } from '../../shared/trace/definitions';
import { diskFiles, isRefusedWrite } from '../disk/disk-files';
import { receiveBatches, sendBatches } from './batch-channel';
import { writeCheckedFile } from './checked-file';
import { blockPath } from './index-folder';
import { sharedCopy } from './shared-memory';

export interface Prepared {
  outline: Outline;
  /** By block. */
  sourceBytes: number[];
  /** The format's name, the definitions and the format's plan, serialised once for all threads. */
  recipe: Uint8Array;
}

interface SourceJob {
  format: string;
  source: Source;
  /** Shared memory, which the engine polls. */
  progress: Float64Array;
}

/** Runs beside `prepare`, which has the other end of the port. */
export function scan({ format, source, progress, port }: SourceJob & { port: MessagePort }): Promise<void> {
  const preparation = { files: diskFiles, progress: (fraction: number) => progress.fill(fraction) };
  return sendBatches(port, (use) => (formatNamed(format).scan as Scan)(source, preparation, use));
}

export async function prepare({
  port,
  ...job
}: SourceJob & { scratch: string; port?: MessagePort }): Promise<Prepared> {
  const progress = (fraction: number) => job.progress.fill(fraction);
  const { definitions, defects, sourceBytes, plan } = await formatNamed(job.format).prepare(job.source, {
    files: diskFiles,
    scratch: job.scratch,
    kernelPatterns: job.source.kernelPatterns,
    progress,
    receive: port && ((use) => receiveBatches(port, use)),
  });
  const plans = planBlocks(sourceBytes);
  const bytes = Array.from(sourceBytes);
  return {
    outline: { definitions, defects, plans },
    sourceBytes: plans.map(({ firstLocation, locationCount }) =>
      bytes.slice(firstLocation, firstLocation + locationCount).reduce((sum, size) => sum + size, 0),
    ),
    recipe: sharedCopy(serialize([job.format, definitions, plan])),
  };
}

/** The readers of the trace that this thread indexed last. */
let current: { folder: string; definitions: Definitions; read: LocationReader; readCalls: LocationReader } | null =
  null;
let bytesRead: Float64Array = new Float64Array(1);

const countingFiles: Files = {
  ...diskFiles,
  open(path) {
    const file = diskFiles.open(path);
    return (
      file && {
        ...file,
        read(into, position) {
          const count = file.read(into, position);
          bytesRead[0] += count;
          return count;
        },
      }
    );
  },
};

export interface BlockJob {
  folder: string;
  recipe: Uint8Array;
  block: number;
  plan: BlockPlan;
  /** Shared memory, which the engine polls. */
  bytesRead: Float64Array;
}

export function readersFor(job: BlockJob) {
  if (current?.folder !== job.folder) {
    const [name, definitions, plan] = deserialize(job.recipe.slice());
    const format = formatNamed(name);
    const read = format.reader(definitions, plan, countingFiles);
    const readCalls = format.skimmer?.(definitions, plan, countingFiles) ?? read;
    current = { folder: job.folder, definitions, read, readCalls };
  }
  bytesRead = job.bytesRead;
  return current;
}

export function skim(job: BlockJob): Skim {
  const { definitions, readCalls } = readersFor(job);
  return skimBlock(definitions, job.plan, readCalls);
}

/** With `mayHold`, the block is kept in memory if the disk refuses it. */
export function indexBlock(job: BlockJob & { mayHold: boolean }): { info: BlockInfo; held?: Uint8Array } {
  const { definitions, read } = readersFor(job);
  try {
    return {
      info: writeCheckedFile(blockPath(job.folder, job.block), (store) =>
        writeBlock(definitions, job.plan, read, store),
      ),
    };
  } catch (error) {
    if (!job.mayHold || !isRefusedWrite(error)) throw error;
    const store = new MemoryStore();
    const info = writeBlock(definitions, job.plan, read, store);
    return { info, held: sharedCopy(store.bytes) };
  }
}
