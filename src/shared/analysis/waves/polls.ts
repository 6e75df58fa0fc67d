import { NONE, type Process, type Ticks } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import { endRow, firstRow, type Groups, groupByKey } from '../matching/rows';
import type { WaveContext } from './wave-context';

const operationTables = ['sends', 'receives', 'collectives'] as const;

/** The calls such as MPI_Test that completed something. They have no waits, though a loop of them may have idled. */
export class Polls {
  private readonly isPoll: Uint8Array;
  private process?: Process;
  /** For each of the `operationTables`: the rows of `process` by their call. Both count from its first. */
  private completed: Groups[] = [];

  constructor(private readonly context: WaveContext) {
    this.isPoll = pathsWithRole(context.trace, 'test');
  }

  /** When the last partner of what a poll completed was ready. -Infinity for any other call. */
  readyAt(process: Process, call: CallIndex): Ticks {
    const { communication } = this.context;
    const { calls } = communication;
    if (!this.isPoll[calls.path.get(call)]) return -Infinity;
    if (process !== this.process) this.open(process);
    const own = call - firstRow(calls, process);
    let ready = -Infinity;
    for (const [index, name] of operationTables.entries()) {
      const { first, rows } = this.completed[index];
      for (let at = first[own]; at < first[own + 1]; at++) {
        const time = this.partnerPosted(name, firstRow(communication[name], process) + rows[at]);
        if (time <= calls.leave.get(call)) ready = Math.max(ready, time);
      }
    }
    return ready;
  }

  /** NaN without a partner. */
  private partnerPosted(name: (typeof operationTables)[number], row: number): Ticks {
    const { sends, receives, receiveOfSend, sendOfReceive, instanceOfCollective, instanceTimes } =
      this.context.communication;
    if (name === 'sends') return receives.posted.get(receiveOfSend.get(row));
    if (name === 'receives') return sends.posted.get(sendOfReceive.get(row));
    return instanceTimes.lastEntry[instanceOfCollective.get(row)] ?? Number.NaN;
  }

  private open(process: Process): void {
    const { communication } = this.context;
    const firstCall = firstRow(communication.calls, process);
    const count = endRow(communication.calls, process) - firstCall;
    this.process = process;
    this.completed = operationTables.map((name) => {
      const table = communication[name];
      const calls = table.call.slice(firstRow(table, process), endRow(table, process));
      return groupByKey(calls.length, count, (row) => (calls[row] === NONE ? NONE : calls[row] - firstCall));
    });
  }
}
