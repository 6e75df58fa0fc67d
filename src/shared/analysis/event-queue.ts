import { NONE } from '../trace/definitions';

/** A binary heap of a fixed set of ids, each with at most one time. */
export class EventQueue {
  length = 0;
  readonly time: Float64Array;
  private readonly heap: Int32Array;
  private readonly place: Int32Array;

  constructor(ids: number) {
    this.time = new Float64Array(ids);
    this.heap = new Int32Array(ids);
    this.place = new Int32Array(ids).fill(NONE);
  }

  /** Adds an id, or moves it. */
  set(id: number, time: number): void {
    this.time[id] = time;
    this.settle(id, this.place[id] === NONE ? this.length++ : this.place[id]);
  }

  /** There must be an id. */
  get earliestTime(): number {
    return this.time[this.heap[0]];
  }

  takeEarliest(): number {
    const id = this.heap[0];
    if (--this.length > 0) this.settle(this.heap[this.length], 0);
    this.place[id] = NONE;
    return id;
  }

  private settle(id: number, from: number): void {
    const { heap, time, length } = this;
    let at = from;
    for (; at > 0 && time[heap[(at - 1) >> 1]] > time[id]; at = (at - 1) >> 1) this.put(heap[(at - 1) >> 1], at);
    for (let child = 2 * at + 1; child < length; at = child, child = 2 * at + 1) {
      if (child + 1 < length && time[heap[child + 1]] < time[heap[child]]) child++;
      if (time[heap[child]] >= time[id]) break;
      this.put(heap[child], at);
    }
    this.put(id, at);
  }

  private put(id: number, at: number): void {
    this.heap[at] = id;
    this.place[id] = at;
  }
}
