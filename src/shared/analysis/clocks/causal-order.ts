import type { Rank, Ticks } from '../../trace/definitions';
import { allocateTable, type Table } from '../../trace/table';
import { groupByKey } from '../matching/rows';
import type { HappenedBefore, OrderVisitor } from './happened-before';
import type { Correction } from './violations';

/** `begins` marks the first source of a message or collective. */
const sourceSchema = { rank: 'i32', time: 'f64', begins: 'u8' } as const;
/** An arrival follows `source` and those before it, back to the one that begins their group. */
const arrivalSchema = { rank: 'i32', time: 'f64', source: 'i32' } as const;

/** The happened-before relation as tables, on aligned clocks. */
export interface CausalOrder {
  sources: Table<typeof sourceSchema>;
  arrivals: Table<typeof arrivalSchema>;
  /** The arrivals of rank `r` in time order are `order[first[r]]` up to `order[first[r + 1]]`. */
  order: Int32Array;
  first: Int32Array;
}

class OrderRecorder implements OrderVisitor {
  readonly sources: CausalOrder['sources'];
  readonly arrivals: CausalOrder['arrivals'];
  private empty = true;

  constructor(
    capacity: number,
    private readonly align: Correction,
  ) {
    this.sources = allocateTable(sourceSchema, capacity);
    this.arrivals = allocateTable(arrivalSchema, capacity);
    this.sources.length = this.arrivals.length = 0;
  }

  begin(): void {
    this.empty = true;
  }

  source(rank: Rank, time: Ticks): void {
    const row = this.sources.length++;
    this.sources.rank[row] = rank;
    this.sources.time[row] = this.align(rank, time);
    this.sources.begins[row] = this.empty ? 1 : 0;
    this.empty = false;
  }

  arrival(rank: Rank, time: Ticks): void {
    if (this.empty) return;
    const row = this.arrivals.length++;
    this.arrivals.rank[row] = rank;
    this.arrivals.time[row] = this.align(rank, time);
    this.arrivals.source[row] = this.sources.length - 1;
  }
}

export function causalOrder(relation: HappenedBefore, align: Correction): CausalOrder {
  const { receives, collectives } = relation.communication;
  const recorder = new OrderRecorder(receives.length + collectives.length, align);
  relation.visit(recorder);
  const { sources, arrivals } = recorder;
  const { length, rank, time } = arrivals;

  const ranks = relation.definitions.processes.length;
  const { first, rows: order } = groupByKey(length, ranks, (row) => rank[row]);
  for (let index = 0; index < ranks; index++) {
    // They are a few sorted runs. An array's sort merges those in linear time, and a typed array's does not.
    const rows: number[] = [];
    for (let at = first[index]; at < first[index + 1]; at++) rows.push(order[at]);
    rows.sort((a, b) => time[a] - time[b]);
    order.set(rows, first[index]);
  }
  return { sources, arrivals, order, first };
}
