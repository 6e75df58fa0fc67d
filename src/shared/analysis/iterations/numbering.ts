import { NONE } from '../../trace/definitions';

/** The number that a key has in `ids`. New keys get the next one. */
export function idOf(ids: Map<number, number>, key: number): number {
  let id = ids.get(key);
  if (id === undefined) {
    id = ids.size;
    ids.set(key, id);
  }
  return id;
}

/** Hashes stay below 2³⁰, where they are small integers to V8. */
export function hashPair(a: number, b: number): number {
  const mixed = Math.imul(Math.imul(a + 1, 0x9e3779b1) ^ b, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}

const RECENT = 256;

/** Numbers hashes in the order in which they first come. A loop has few, and those are found without the Map. */
export class HashNumbering {
  private readonly ids = new Map<number, number>();
  private readonly recentHash = new Int32Array(RECENT).fill(NONE);
  private readonly recentId = new Int32Array(RECENT);

  get size(): number {
    return this.ids.size;
  }

  idOf(hash: number): number {
    const slot = hash & (RECENT - 1);
    if (this.recentHash[slot] !== hash) {
      this.recentHash[slot] = hash;
      this.recentId[slot] = idOf(this.ids, hash);
    }
    return this.recentId[slot];
  }

  clear(): void {
    this.ids.clear();
    this.recentHash.fill(NONE);
  }
}
