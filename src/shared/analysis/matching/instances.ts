import { firstAbove } from '../../base/sorted';
import { openRows, type RowStorage, type StoredRows } from '../../index/stored-rows';
import { NONE } from '../../trace/definitions';
import { IntColumn } from '../../trace/paged-column';
import type { Table } from '../../trace/table';

/** One collective operation of all its members. */
export type InstanceIndex = number;

/**
 * A run is what one rank posted under one key, in that order. Laying all runs end to end gives each row a place.
 * Both directions are stored as differences, which are mostly 0 and then take no room.
 */
export const placeSchema = { toPlace: 'i32', toRow: 'i32' } as const;

/** An instance is the collective number `turn` of the runs that are listed in `seats` from `firstSeat`. */
export const instanceSchema = { operation: 'u8', root: 'i32', turn: 'i32', firstSeat: 'i32' } as const;
/** A member of a group of runs: its rank, and the first place of its run. */
export const seatSchema = { rank: 'i32', start: 'i32' } as const;

/** It grows with the instances and with the communicators' members, but not with their product. */
export interface MatchedCollectives {
  instances: Table<typeof instanceSchema>;
  /** By instance: the members of all before it. */
  first: Int32Array;
  seats: Table<typeof seatSchema>;
  /** By run. The instances of its first `turns` places are listed in `instanceOfTurn` from `firstTurn`. */
  runs: { start: Int32Array; turns: Int32Array; firstTurn: Int32Array };
  instanceOfTurn: Int32Array;
  places: StoredRows;
  hasSizes: boolean;
}

/** Each collective operation as a whole. */
export class Instances {
  readonly length: number;
  /** By instance: the members of all before it. Last comes the count of all members. */
  readonly first: Int32Array;
  readonly operation: Uint8Array;
  /** The rank that its members name as the root, or NONE. */
  readonly root: Int32Array;
  /** Whether the tracer records the bytes of collectives at all. */
  readonly hasSizes: boolean;
  /** By row of `collectives`. */
  readonly ofRow: IntColumn;
  private readonly toRow: IntColumn;

  constructor(
    private readonly matched: MatchedCollectives,
    storage: RowStorage,
  ) {
    const { instances, runs, instanceOfTurn } = matched;
    const { toPlace, toRow } = openRows(placeSchema, matched.places, storage);
    this.length = instances.length;
    this.first = matched.first;
    this.operation = instances.operation;
    this.root = instances.root;
    this.hasSizes = matched.hasSizes;
    this.toRow = toRow;
    this.ofRow = new IntColumn(toPlace.length, (from, to, into) => {
      toPlace.copy(from, to, into);
      for (let row = from, run = 0; row < to; row++) {
        const place = row + into[row - from];
        if (place < runs.start[run] || place >= runs.start[run] + runs.turns[run])
          run = firstAbove(runs.start, place) - 1;
        const turn = place - runs.start[run];
        into[row - from] = turn < runs.turns[run] ? instanceOfTurn[runs.firstTurn[run] + turn] : NONE;
      }
    });
  }

  sizeOf(instance: InstanceIndex): number {
    return this.first[instance + 1] - this.first[instance];
  }

  /** In communicator order. */
  ranksOf(instance: InstanceIndex): Int32Array {
    const firstSeat = this.matched.instances.firstSeat[instance];
    return this.matched.seats.rank.subarray(firstSeat, firstSeat + this.sizeOf(instance));
  }

  /**
   * Its rows of `collectives`, in the same order. Reading them takes a page of every member, so a pass over all
   * instances should be an `InstanceSummary` if it can.
   */
  membersOf(instance: InstanceIndex): Int32Array {
    const { instances, seats } = this.matched;
    const members = new Int32Array(this.sizeOf(instance));
    for (let member = 0; member < members.length; member++) {
      const place = seats.start[instances.firstSeat[instance] + member] + instances.turn[instance];
      members[member] = place + this.toRow.get(place);
    }
    return members;
  }
}
