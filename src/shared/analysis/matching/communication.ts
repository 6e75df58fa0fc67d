import type { IntColumn } from '../../trace/paged-column';
import type { PagedTable } from '../../trace/paged-table';
import type { Table } from '../../trace/table';
import type { AllRows } from '../../trace/tables';
import type { Instances } from './instances';

/**
 * The communication records of all locations, with their partners. `call` columns index the whole `calls` table.
 * An operation's row is on the thread that posted it; its `call` may be on another thread of the same process.
 */
export interface Matches extends Tables {
  /** By row: the partner's row, or NONE. */
  receiveOfSend: IntColumn;
  sendOfReceive: IntColumn;
  instances: Instances;
  /** By row of `collectives`: its instance, or NONE if some member never got that far. */
  instanceOfCollective: IntColumn;
}

/**
 * A loop that polled until it succeeded. It lasts from `start` to `end`, inside the call path `path`. `call` completed
 * what it polled for, and was entered at `entered`: it is the last poll itself, or a receive or wait right after that.
 */
export const pollingLoopSchema = { call: 'i32', start: 'time', end: 'time', entered: 'time', path: 'i32' } as const;

export type PollingLoops = PagedTable<typeof pollingLoopSchema>;

/** One call of each rank that has it, in rank order. */
export const edgeCallSchema = { call: 'i32', location: 'i32', path: 'i32', enter: 'time', leave: 'time' } as const;

export type EdgeCalls = Table<typeof edgeCallSchema>;

/** A polling loop blocks like one call. So here, the call that ends a loop is entered at the start of that loop. */
export interface Communication extends Matches {
  pollingLoops: PollingLoops;
  /** The first calls of MPI_Init and of MPI_Finalize. */
  inits: EdgeCalls;
  finalizes: EdgeCalls;
  /** By instance: when its last member posted it, and when it first ended for one. */
  instanceTimes: { lastEntry: Float64Array; firstExit: Float64Array };
  /** The two tables without polling loops and inferred teams, for writing the events out again. */
  asRecorded: Pick<Tables, 'calls' | 'records'>;
}

export interface Tables {
  calls: AllRows<'calls'>;
  sends: AllRows<'sends'>;
  receives: AllRows<'receives'>;
  collectives: AllRows<'collectives'>;
  records: AllRows<'records'>;
}
