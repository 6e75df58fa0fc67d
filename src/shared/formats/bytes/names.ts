import { checkLimit } from '../../trace/limits';

export type NameId = number;

/** The word at `at`, without the bytes from `to` on. The view must have three bytes to spare after `to`. */
function wordAt(view: DataView, at: number, to: number): number {
  const word = view.getInt32(at, true);
  return to - at >= 4 ? word : word & ((1 << (8 * (to - at))) - 1);
}

function mix(hash: number, word: number, factor: number): number {
  const product = Math.imul(hash ^ word, factor);
  return product ^ (product >>> 15);
}

/** 53 bits that stand for some bytes and a seed, for keys that are too many to keep. */
export function hashBytes(view: DataView, from: number, to: number, seed: number): number {
  let low = mix(to - from, seed, 0x9e3779b1);
  let high = mix(seed, to - from, 0x85ebca6b);
  for (let at = from; at < to; at += 4) {
    const word = wordAt(view, at, to);
    low = mix(low, word, 0x9e3779b1);
    high = mix(high + low, word, 0xc2b2ae35);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

const decoder = new TextDecoder();

/** Numbers the distinct names in a file, and makes a string only of those that are new. */
export class Names {
  readonly texts: string[] = [];
  /** Open addressing. A slot holds a position in `pool`, where a name is its id, hash and length, then its words. */
  private slots = new Int32Array(1024);
  private pool = new Int32Array(4096);
  private used = 1;

  constructor(private readonly unescaped: (text: string) => string = (text) => text) {}

  id(view: DataView, from: number, to: number): NameId {
    const length = to - from;
    let hash = length;
    for (let at = from; at < to; at += 4) hash = mix(hash, wordAt(view, at, to), 0x9e3779b1);
    const { slots, pool } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entry === 0) return this.add(view, from, to, hash, slot);
      if (pool[entry + 1] !== hash || pool[entry + 2] !== length) continue;
      let at = from;
      // Mixing is one to one, so the hash and the other words settle the last.
      for (let word = entry + 3; at + 4 < to && pool[word] === view.getInt32(at, true); word++) at += 4;
      if (at + 4 >= to) return pool[entry];
    }
  }

  private add(view: DataView, from: number, to: number, hash: number, slot: number): NameId {
    checkLimit('bytes in one name', to - from);
    checkLimit('distinct names', this.texts.length + 1);
    const size = 3 + ((to - from) >> 2);
    if (this.used + size > this.pool.length) {
      const old = this.pool;
      this.pool = new Int32Array(2 * (this.used + size));
      this.pool.set(old);
    }
    const { pool, used } = this;
    const id = this.texts.length;
    pool.set([id, hash, to - from], used);
    for (let word = 3; word < size; word++) pool[used + word] = view.getInt32(from + 4 * (word - 3), true);
    this.slots[slot] = used;
    this.used += size;
    this.texts.push(this.unescaped(decoder.decode(new Uint8Array(view.buffer, view.byteOffset + from, to - from))));
    if (this.texts.length * 2 > this.slots.length) this.growSlots();
    return id;
  }

  private growSlots(): void {
    const slots = new Int32Array(this.slots.length * 4);
    for (const entry of this.slots) {
      if (entry === 0) continue;
      let slot = this.pool[entry + 1] & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = entry;
    }
    this.slots = slots;
  }
}
