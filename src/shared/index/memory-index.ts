import type { LocationReader } from '../trace/builder';
import type { CallTree } from '../trace/call-tree';
import type { Definitions } from '../trace/definitions';
import type { Defects } from '../trace/health';
import { buildBlock } from './build-block';
import { ByteWriter } from './byte-writer';
import type { WritableStore } from './directory';
import { type BlockInfo, type BlockPlan, INDEX_VERSION, planBlocks } from './manifest';
import { Trace } from './trace';
import { writeBlock, writePages } from './write-block';

export class MemoryStore implements WritableStore {
  private readonly buffer = new ByteWriter();

  get bytes(): Uint8Array {
    return this.buffer.view();
  }

  append(bytes: Uint8Array): void {
    this.buffer.append(bytes);
  }

  read(offset: number, length: number): Uint8Array {
    return this.buffer.bytes.subarray(offset, offset + length);
  }
}

function inMemory(
  definitions: Definitions,
  write: (plan: BlockPlan, store: MemoryStore) => BlockInfo,
  defects: Defects,
  knownTree?: CallTree,
): Trace {
  const plans = planBlocks(new Uint8Array(definitions.locations.length));
  const stores = plans.map(() => new MemoryStore());
  const blocks = plans.map((plan, index) => write(plan, stores[index]));
  return Trace.open({ version: INDEX_VERSION, definitions, defects, plans, blocks }, stores, knownTree);
}

/** Indexes a small trace without files or threads. */
export function indexInMemory(definitions: Definitions, read: LocationReader, defects: Defects = {}): Trace {
  return inMemory(definitions, (plan, store) => writeBlock(definitions, plan, read, store), defects);
}

/** The same for a trace that is only analysed, so it has no summaries to draw. The paths of `knownTree` keep their indexes. */
export function indexToAnalyse(definitions: Definitions, read: LocationReader, knownTree: CallTree): Trace {
  const write = (plan: BlockPlan, store: MemoryStore) =>
    writePages(definitions, plan, (sink) => buildBlock(definitions, plan, read, sink), store).info;
  const trace = inMemory(definitions, write, {}, knownTree);
  for (const name of ['calls', 'sends', 'receives', 'collectives', 'records'] as const) trace.decode(name);
  return trace;
}
