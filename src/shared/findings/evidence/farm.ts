import type { Communication } from '../../analysis/matching/communication';
import { locationOfRow } from '../../analysis/matching/rows';
import { maxBy } from '../../base/lists';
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
    .filter((row) => receives.call.get(row) !== NONE)
    .sort((a, b) => receives.time.get(a) - receives.time.get(b));
  const orders = rows(sends).filter((row) => receiveOfSend.get(row) !== NONE);
  const precedes = (receive: number, send: number) =>
    (receives.time.get(receive) - sends.posted.get(send) || receives.call.get(receive) - sends.call.get(send)) < 0;
  let [answered, next] = [0, 0];
  for (const send of orders) {
    const first = next;
    while (next < reports.length && precedes(reports[next], send)) next++;
    // A result may come in a few messages.
    if (next > first && reports.slice(first, next).every((row) => receives.peer.get(row) === sends.peer.get(send)))
      answered += next - first;
  }
  if (answered <= LEAST_ANSWERED * reports.length) return null;

  const tasks = orders.flatMap((send): FarmTask[] => {
    const call = receives.call.get(receiveOfSend.get(send));
    const worker = locationOfRow(calls, call);
    const reply = sends.posted.firstAbove(calls.leave.get(call), sends.first[worker], sends.first[worker + 1]);
    const isNext =
      reply < sends.first[worker + 1] &&
      !(call + 1 < calls.first[worker + 1] && calls.enter.get(call + 1) < sends.posted.get(reply));
    return isNext ? [{ worker, call, from: calls.leave.get(call), to: sends.posted.get(reply) }] : [];
  });
  const workers = [...new Set(tasks.map(({ worker }) => worker))].sort((a, b) => a - b);
  if (workers.length < LEAST_WORKERS) return null;
  const to = Math.max(receives.time.get(reports[reports.length - 1]), sends.time.get(orders[orders.length - 1]));
  return { master, workers, tasks, range: { from: sends.posted.get(orders[0]), to } };
}
