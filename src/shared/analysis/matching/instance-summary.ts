import { openRows, type RowStorage, type StoredRows, storeRows } from '../../index/stored-rows';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { pagedColumnOf } from '../../trace/paged-table';
import { allocateTable, columnOf, GrowingTable, type Table } from '../../trace/table';
import type { CollectiveIndex } from '../../trace/tables';
import type { Part } from '../parts';
import type { Matches } from './communication';
import type { InstanceIndex } from './instances';

type SummarySchema = Record<string, 'i32' | 'f64'>;

/** Fills every column of `into` at `at` with what one member says of its instance. */
export type DescribeMember<S extends SummarySchema> = (
  into: Table<S>,
  at: number,
  row: CollectiveIndex,
  instance: InstanceIndex,
  location: LocationIndex,
) => void;

/**
 * A few numbers about all members of each instance, found without walking from member to member: each part sums up
 * its own rows, and the join merges what the parts found.
 */
export class InstanceSummary<S extends SummarySchema> {
  private readonly partSchema: S & { instance: 'i32' };

  /** `merge` adds row `row` of `from` to row `at` of `into`. Members come in the order of their rows. */
  constructor(
    private readonly schema: S,
    private readonly merge: (into: Table<S>, at: number, from: Table<S>, row: number) => void,
  ) {
    this.partSchema = { ...schema, instance: 'i32' };
  }

  ofPart(
    { collectives, instances, instanceOfCollective }: Matches,
    part: Part,
    storage: RowStorage,
    describe: DescribeMember<S>,
  ): StoredRows {
    const sums = new GrowingTable(this.partSchema);
    const member = allocateTable(this.partSchema, 1) as Table<S>;
    /** By instance: one more than its row in `sums`. */
    const rowsBefore = new Int32Array(instances.length);
    for (let location = part.firstLocation; location < part.endLocation; location++) {
      for (let row = collectives.first[location], end = collectives.first[location + 1]; row < end; row++) {
        const instance = instanceOfCollective.get(row);
        if (instance === NONE) continue;
        if (rowsBefore[instance] > 0) {
          describe(member, 0, row, instance, location);
          this.merge(sums.rows as Table<S>, rowsBefore[instance] - 1, member, 0);
        } else {
          const at = sums.add();
          rowsBefore[instance] = at + 1;
          columnOf(sums.rows, 'instance')[at] = instance;
          describe(sums.rows as Table<S>, at, row, instance, location);
        }
      }
    }
    return storeRows(this.partSchema, sums.view(), Int32Array.of(0, sums.length), storage);
  }

  /** By instance. */
  join(parts: StoredRows[], { instances }: Matches, storage: RowStorage): Table<S> {
    const whole = allocateTable(this.schema, instances.length);
    const isBegun = new Uint8Array(instances.length);
    const longest = parts.reduce((rows, { first }) => Math.max(rows, first[1]), 0);
    const sums = allocateTable(this.partSchema, longest);
    const columns = Object.keys(this.schema).map((name) => [columnOf(whole, name), columnOf(sums, name)]);
    const instanceOf = columnOf(sums, 'instance');
    for (const part of parts) {
      const stored = openRows(this.partSchema, part, storage);
      for (const name in this.partSchema)
        pagedColumnOf(stored, name).copy(0, stored.length, columnOf(sums, name) as Int32Array | Float64Array);
      for (let row = 0; row < stored.length; row++) {
        const instance = instanceOf[row];
        if (isBegun[instance]) this.merge(whole, instance, sums as Table<S>, row);
        else for (const [into, from] of columns) into[instance] = from[row];
        isBegun[instance] = 1;
      }
    }
    return whole;
  }
}
