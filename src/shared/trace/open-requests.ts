import { NONE } from './definitions';

/**
 * The non-blocking operations in flight, from request id to a whole number. Every message passes through here
 * twice, and a Map that is set and deleted at that rate spends its time rehashing.
 */
export class OpenRequests {
  private ids = new Float64Array(64);
  private values = new Int32Array(64).fill(NONE);
  private size = 0;

  /** Returns the value that the id had before, or NONE. */
  put(id: number, value: number): number {
    const slot = this.slotOf(id);
    const previous = this.values[slot];
    this.ids[slot] = id;
    this.values[slot] = value;
    if (previous === NONE && ++this.size * 2 > this.values.length) this.resize(this.values.length * 4);
    return previous;
  }

  /** The id's value, or NONE. */
  get(id: number): number {
    return this.values[this.slotOf(id)];
  }

  /** Removes the id, and returns its value or NONE. */
  take(id: number): number {
    const { ids, values } = this;
    const mask = values.length - 1;
    let hole = this.slotOf(id);
    const value = values[hole];
    if (value === NONE) return NONE;
    // Later entries of the same run move up, so that no probe stops at the hole.
    for (let slot = (hole + 1) & mask; values[slot] !== NONE; slot = (slot + 1) & mask) {
      if (((slot - hash(ids[slot])) & mask) < ((slot - hole) & mask)) continue;
      ids[hole] = ids[slot];
      values[hole] = values[slot];
      hole = slot;
    }
    values[hole] = NONE;
    this.size--;
    return value;
  }

  /** Removes all entries, and returns them by value. */
  drain(): [id: number, value: number][] {
    const entries: [number, number][] = [];
    if (this.size === 0) return entries;
    this.values.forEach((value, slot) => {
      if (value !== NONE) entries.push([this.ids[slot], value]);
    });
    this.values.fill(NONE);
    this.size = 0;
    return entries.sort((a, b) => a[1] - b[1]);
  }

  private slotOf(id: number): number {
    const { ids, values } = this;
    const mask = values.length - 1;
    let slot = hash(id) & mask;
    while (values[slot] !== NONE && ids[slot] !== id) slot = (slot + 1) & mask;
    return slot;
  }

  private resize(slots: number): void {
    const { ids, values } = this;
    this.size = 0;
    this.ids = new Float64Array(slots);
    this.values = new Int32Array(slots).fill(NONE);
    for (let slot = 0; slot < values.length; slot++) if (values[slot] !== NONE) this.put(ids[slot], values[slot]);
  }
}

function hash(id: number): number {
  // Its better bits come first, and the others still serve a table of more than 2^24 slots.
  const product = Math.imul(id | 0, 0x9e3779b1);
  return (product >>> 8) | (product << 24);
}
