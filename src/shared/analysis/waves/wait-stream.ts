import { openRows, type RowStorage, type StoredRows } from '../../index/stored-rows';
import type { Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { EventQueue } from '../event-queue';
import { LONG_WAITS_PER_PIECE, longWaitSchema } from './long-waits-layer';

export type LongWait = Record<keyof typeof longWaitSchema, number>;

/** One part's long waits, a piece at a time. */
class PartReader {
  private readonly window;
  private readonly length: number;
  private at = 0;

  constructor(stored: StoredRows, storage: RowStorage) {
    const { length, first, ...columns } = openRows(longWaitSchema, stored, storage);
    this.length = length;
    this.window = new RowWindow(columns);
  }

  /** Null after the last. */
  next(): LongWait | null {
    const { window } = this;
    if (this.at === window.length) {
      const from = window.from + window.length;
      if (from === this.length) return null;
      window.moveTo(from, Math.min(this.length, from + LONG_WAITS_PER_PIECE));
      this.at = 0;
    }
    const { rows } = window;
    const row = this.at++;
    return {
      time: rows.time[row],
      endsSpan: rows.endsSpan[row],
      wait: rows.wait[row],
      location: rows.location[row],
      cause: rows.cause[row],
      pattern: rows.pattern[row],
      start: rows.start[row],
      end: rows.end[row],
      excess: rows.excess[row],
      oldest: rows.oldest[row],
    };
  }
}

/** The long waits of all parts in time order, as lists of those with the same time. Each is in the order of `waits`. */
export function* instantsOf(parts: StoredRows[], storage: RowStorage): Generator<LongWait[]> {
  const readers = parts.map((part) => new PartReader(part, storage));
  const heads: LongWait[] = [];
  const queue = new EventQueue(parts.length);
  const advance = (part: number) => {
    const head = readers[part].next();
    if (!head) return;
    heads[part] = head;
    queue.set(part, head.time);
  };
  for (const part of parts.keys()) advance(part);
  while (queue.length > 0) {
    const time: Ticks = queue.earliestTime;
    const instant: LongWait[] = [];
    while (queue.length > 0 && queue.earliestTime === time) {
      const part = queue.takeEarliest();
      instant.push(heads[part]);
      advance(part);
    }
    yield instant.length > 1 ? instant.sort((a, b) => a.wait - b.wait) : instant;
  }
}
