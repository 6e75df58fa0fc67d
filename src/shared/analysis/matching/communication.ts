import type { AllRows } from '../../trace/tables';

/**
 * The communication records of all locations, with their partners. `call` columns index the whole `calls` table.
 * An operation's row is on the thread that posted it; its `call` may be on another thread of the same process.
 */
export interface Communication extends Tables {
  /** By row: the partner's row, or NONE. */
  receiveOfSend: Int32Array;
  sendOfReceive: Int32Array;
  /** Each collective operation as a whole: its `collectives` rows are `members[first[i]]` up to `members[first[i + 1]]`, in communicator order. */
  instances: { length: number; first: Int32Array; members: Int32Array };
  /** By row of `collectives`: its instance, or NONE if some member never got that far. */
  instanceOfCollective: Int32Array;
}

export interface Tables {
  calls: AllRows<'calls'>;
  sends: AllRows<'sends'>;
  receives: AllRows<'receives'>;
  collectives: AllRows<'collectives'>;
  records: AllRows<'records'>;
}
