import type { Communication } from '../../analysis/matching/communication';
import { locationOfRow } from '../../analysis/matching/rows';
import { maxBy } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type TimeRange } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';

/** What a worker does between an order from the master and its next message. `call` received the order. */
export interface FarmTask extends TimeRange {
  worker: LocationIndex;
  call: CallIndex;
}

/** A master that hands out tasks, each to the worker that has just reported. */
export interface Farm {
  master: LocationIndex;
  workers: LocationIndex[];
  tasks: FarmTask[];
  /** From the master's first message to its last. */
  range: TimeRange;
}

const LEAST_WORKERS = 2;
/** The share of all messages that go through the master. */
const LEAST_THROUGH_MASTER = 0.9;
/** The share of the master's receives that it answers at once. Those of the last tasks may need no answer. */
const LEAST_ANSWERED = 0.4;

export function farmOf({ trace, communication }: { trace: Trace; communication: Communication }): Farm | null {
  const { calls, sends, receives, receiveOfSend } = communication;
  const mainThreads = trace.definitions.processes.map(({ firstLocation }) => firstLocation);
  if (mainThreads.length <= LEAST_WORKERS) return null;
  const countOf = ({ first }: { first: Int32Array }, location: LocationIndex) => first[location + 1] - first[location];
  const master = maxBy(mainThreads, (location) => countOf(sends, location) + countOf(receives, location));
  if (countOf(sends, master) + countOf(receives, master) < LEAST_THROUGH_MASTER * sends.length) return null;

  const rows = (table: { first: Int32Array }) =>
    Array.from({ length: countOf(table, master) }, (_, row) => table.first[master] + row);
  const reports = rows(receives)
    .filter((row) => receives.call[row] !== NONE)
    .sort((a, b) => receives.time[a] - receives.time[b]);
  const orders = rows(sends).filter((row) => receiveOfSend[row] !== NONE);
  const precedes = (receive: number, send: number) =>
    (receives.time[receive] - sends.posted[send] || receives.call[receive] - sends.call[send]) < 0;
  let [answered, next] = [0, 0];
  for (const send of orders) {
    const first = next;
    while (next < reports.length && precedes(reports[next], send)) next++;
    // A result may come in a few messages.
    if (next > first && reports.slice(first, next).every((row) => receives.peer[row] === sends.peer[send]))
      answered += next - first;
  }
  if (answered <= LEAST_ANSWERED * reports.length) return null;

  const tasks = orders.flatMap((send): FarmTask[] => {
    const call = receives.call[receiveOfSend[send]];
    const worker = locationOfRow(calls, call);
    const reply = firstAbove(sends.posted, calls.leave[call], sends.first[worker], sends.first[worker + 1]);
    const isNext =
      reply < sends.first[worker + 1] &&
      !(call + 1 < calls.first[worker + 1] && calls.enter[call + 1] < sends.posted[reply]);
    return isNext ? [{ worker, call, from: calls.leave[call], to: sends.posted[reply] }] : [];
  });
  const workers = [...new Set(tasks.map(({ worker }) => worker))].sort((a, b) => a - b);
  if (workers.length < LEAST_WORKERS) return null;
  const to = Math.max(receives.time[reports[reports.length - 1]], sends.time[orders[orders.length - 1]]);
  return { master, workers, tasks, range: { from: sends.posted[orders[0]], to } };
}
