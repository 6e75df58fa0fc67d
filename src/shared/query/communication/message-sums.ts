import { locationOfRow } from '../../analysis/matching/rows';
import type { Trace } from '../../index/trace';
import { allocateTable, type Table } from '../../trace/table';
import type { AllRows } from '../../trace/tables';
import type { Message } from './messages';

const sumSchema = {
  messages: 'f64',
  bytes: 'f64',
  /** The messages that have a transfer time, which are all that the next four columns are about. */
  timed: 'f64',
  timedBytes: 'f64',
  seconds: 'f64',
  shortest: 'f64',
  longest: 'f64',
  /** The slowest message, as a selection names it. */
  location: 'i32',
  send: 'i32',
} as const;

export type MessageTotals = Table<typeof sumSchema>;

/** Sums messages up in numbered cells. */
export class MessageSums {
  private readonly cells: MessageTotals;

  constructor(
    count: number,
    private readonly sends: AllRows<'sends'>,
  ) {
    this.cells = allocateTable(sumSchema, count);
    this.cells.shortest.fill(Infinity);
    this.cells.longest.fill(-1);
  }

  add(cell: number, { send, bytes, ticks }: Message): void {
    const { cells } = this;
    if (cells.messages[cell]++ === 0) cells.send[cell] = send;
    cells.bytes[cell] += bytes;
    if (Number.isNaN(ticks)) return;
    cells.timed[cell]++;
    cells.timedBytes[cell] += bytes;
    cells.seconds[cell] += ticks;
    if (ticks < cells.shortest[cell]) cells.shortest[cell] = ticks;
    if (ticks > cells.longest[cell]) {
      cells.longest[cell] = ticks;
      cells.send[cell] = send;
    }
  }

  /** The cells that hold a message, with their numbers. Times are NaN where none is timed. */
  finish(trace: Trace): MessageTotals & { cell: Int32Array } {
    const { cells, sends } = this;
    const used = Int32Array.from(cells.messages.keys()).filter((cell) => cells.messages[cell] > 0);
    const totals = allocateTable(sumSchema, used.length);
    for (const [row, cell] of used.entries()) {
      for (const column of ['messages', 'bytes', 'timed', 'timedBytes'] as const)
        totals[column][row] = cells[column][cell];
      for (const column of ['seconds', 'shortest', 'longest'] as const)
        totals[column][row] = cells.timed[cell] > 0 ? trace.seconds(cells[column][cell]) : Number.NaN;
      totals.location[row] = locationOfRow(sends, cells.send[cell]);
      totals.send[row] = cells.send[cell] - sends.first[totals.location[row]];
    }
    return { ...totals, cell: used };
  }
}
