import { NONE, type Ticks } from '../../trace/definitions';
import type { AllRows, RecordIndex } from '../../trace/tables';

/** Records at which dependencies start, by a key that may be used again later in the run. */
export class SourceRecords {
  private readonly rows = new Map<number, RecordIndex | RecordIndex[]>();
  private readonly unsorted = new Set<RecordIndex[]>();

  constructor(private readonly records: AllRows<'records'>) {}

  add(key: number, row: RecordIndex): void {
    const known = this.rows.get(key);
    if (known === undefined) this.rows.set(key, row);
    else {
      const list = typeof known === 'number' ? [known] : known;
      list.push(row);
      this.rows.set(key, list);
      this.unsorted.add(list);
    }
  }

  /** The latest record of the key up to `time`; its first if clocks put them all later; NONE if it has none. */
  find(key: number, time: Ticks): RecordIndex {
    const known = this.rows.get(key) ?? NONE;
    if (typeof known === 'number') return known;
    const times = this.records.time;
    if (this.unsorted.delete(known)) known.sort((a, b) => times.get(a) - times.get(b));
    let low = 0;
    for (let high = known.length - 1; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if (times.get(known[middle]) <= time) low = middle;
      else high = middle - 1;
    }
    return known[low];
  }
}
