import type { LocationReader } from '../trace/builder';
import type { CallTree } from '../trace/call-tree';
import type { Definitions } from '../trace/definitions';
import type { Defects } from '../trace/health';
import { ByteWriter } from './byte-writer';
import type { WritableStore } from './directory';
import { INDEX_VERSION, planBlocks } from './manifest';
import { Trace } from './trace';
import { writeBlock } from './write-block';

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

/** Indexes a small trace without files or threads. */
export function indexInMemory(
  definitions: Definitions,
  read: LocationReader,
  defects: Defects = {},
  knownTree?: CallTree,
): Trace {
  const plans = planBlocks(new Uint8Array(definitions.locations.length));
  const stores = plans.map(() => new MemoryStore());
  const blocks = plans.map((plan, index) => writeBlock(definitions, plan, read, stores[index]));
  return Trace.open({ version: INDEX_VERSION, definitions, defects, plans, blocks }, stores, knownTree);
}
