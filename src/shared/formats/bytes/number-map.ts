import { NONE } from '../../trace/definitions';

const LARGEST_GAP = 64;

/** From any number to an index. Files mostly count their ids from 0 or 1, and those need no hashing. */
export class NumberMap {
  private readonly direct: number[] = [];
  private others: Map<number, number> | null = null;

  /** NONE if it has no such key. */
  get(key: number): number {
    const small = key >>> 0;
    const index = small === key && small < this.direct.length ? this.direct[small] : NONE;
    return index === NONE ? (this.others?.get(key) ?? NONE) : index;
  }

  set(key: number, index: number): void {
    const { direct } = this;
    if (key >>> 0 === key && key < direct.length + LARGEST_GAP) {
      while (direct.length <= key) direct.push(NONE);
      direct[key] = index;
    } else this.others = (this.others ?? new Map()).set(key, index);
  }
}
