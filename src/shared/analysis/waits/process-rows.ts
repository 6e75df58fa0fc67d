import type { Process } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import type { Communication } from '../matching/communication';
import { endRow, firstRow } from '../matching/rows';

/** What finding waits reads of every call and message of one process. */
export class ProcessRows {
  readonly calls;
  readonly sends;
  readonly receives;

  constructor(private readonly communication: Communication) {
    const { calls, sends, receives, receiveOfSend, sendOfReceive } = communication;
    this.calls = new RowWindow({ enter: calls.enter, leave: calls.leave });
    this.sends = new RowWindow({ call: sends.call, flags: sends.flags, partner: receiveOfSend });
    this.receives = new RowWindow({ call: receives.call, flags: receives.flags, partner: sendOfReceive });
  }

  moveTo(process: Process): void {
    for (const name of ['calls', 'sends', 'receives'] as const)
      this[name].moveTo(firstRow(this.communication[name], process), endRow(this.communication[name], process));
  }
}
