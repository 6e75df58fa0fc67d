import { firstAtLeast } from '../../base/sorted';
import { NONE, type Ticks } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { OperationFlag } from '../../trace/tables';
import { boundariesOf } from '../iterations/iterations-layer';
import type { InstanceIndex } from '../matching/instances';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import type { WaitIndex } from '../waits/waits';
import { isForReceiver, isForSender, Pattern, patternSet } from '../waits/waits';
import type { Delay } from './delays';
import { Lags } from './lags';
import type { WaveContext } from './wave-context';

/** Less than any real wait, but more than a rounding error. */
const LEAST_REAL_WAIT = 1e-3;

const chargeSchema = { wait: 'i32', delay: 'i32', ticks: 'f64' } as const;

export interface Propagation {
  lags: Lags;
  charges: Table<typeof chargeSchema>;
  /** When all ranks synchronised while some delay was under way, in order. */
  synchronisations: Ticks[];
}

export const isPointToPoint = patternSet('waitForNeighbours').map(
  (marked, pattern) => marked | isForSender[pattern] | isForReceiver[pattern],
);
export const waitsForAllRanks = patternSet('waitAtBarrier', 'waitAtNxN');

/** Whether a wait is in an MPI call, before the shut-down. */
export function isBetweenRanks({ waits, callIntervals }: WaveContext, wait: WaitIndex): boolean {
  const call = waits.call.get(wait);
  return call !== NONE && callIntervals.siteOfCall[call] !== NONE && waits.pattern.get(wait) !== Pattern.waitAtFinalize;
}

/** The part of a wait beyond what its call usually waits. A call may hold two waits, which share that allowance. */
function excessOf({ waits, callIntervals }: WaveContext, wait: WaitIndex): number {
  const { call, start, end } = waits;
  let usual = callIntervals.usualWait[callIntervals.siteOfCall[call.get(wait)]];
  for (let before = wait - 1; usual > 0 && before >= 0 && call.get(before) === call.get(wait); before--)
    usual -= end.get(before) - start.get(before);
  return end.get(wait) - start.get(wait) - Math.max(0, usual);
}

/**
 * A lag holds up a partner in the next exchange. If it does not, the partner was as late itself and the lag is spent:
 * what that partner waits for some iterations later is noise. So a lag explains a rank's first wait only if it grew
 * after this time, when the wait's cause last posted before its previous iteration. A collective may collect any lag.
 */
function oldestLagThatCounts({ trace, communication, waits, iterations }: WaveContext, wait: WaitIndex): Ticks {
  if (!isPointToPoint[waits.pattern.get(wait)]) return -Infinity;
  const cause = waits.causeLocation.get(wait);
  const boundaries = boundariesOf(iterations, trace.definitions.locations[cause].rank);
  const previous = firstAtLeast(boundaries, waits.causeTime.get(wait)) - 2;
  if (previous < 0) return -Infinity;
  const { sends, receives, collectives } = communication;
  const pattern = waits.pattern.get(wait);
  const { first, posted } = isForSender[pattern] ? sends : isForReceiver[pattern] ? receives : collectives;
  const last = posted.firstAtLeast(boundaries[previous], first[cause], first[cause + 1]) - 1;
  return last < first[cause] ? -Infinity : posted.get(last);
}

/** At equal times they happen in this order. */
const Step = { delay: 0, wait: 1, synchronisation: 2 } as const;
const stepSchema = { time: 'f64', kind: 'u8', subject: 'i32', location: 'i32' } as const;

/** In time order: the delays, the waits that are long enough to be charged, and the collectives that hold all ranks. */
function stepsOf(context: WaveContext, delays: Delay[]) {
  const { waits, communication, leastCharge, callIntervals, trace } = context;
  const { instances, instanceOfCollective, collectives } = communication;
  const steps = new GrowingTable(stepSchema);
  const add = (time: Ticks, kind: number, subject: number, location: number) => {
    const row = steps.add();
    steps.rows.time[row] = time;
    steps.rows.kind[row] = kind;
    steps.rows.subject[row] = subject;
    steps.rows.location[row] = location;
  };
  // Messages posted inside the interval are late too, and none of those can be sooner than this.
  for (const [index, delay] of delays.entries()) add(delay.start + delay.amplitude, Step.delay, index, delay.location);
  const earliest = delays.reduce((time, delay) => Math.min(time, delay.start), Infinity);

  const everyone = trace.definitions.processes.filter(
    (process) => endRow(callIntervals.groups, process) > firstRow(callIntervals.groups, process),
  ).length;
  const synchronisedAt = new Float64Array(instances.length).fill(-Infinity);
  for (let location = 0; location + 1 < waits.first.length; location++) {
    const end = waits.first[location + 1];
    for (let wait = waits.end.firstAbove(earliest, waits.first[location], end); wait < end; wait++) {
      const operation = waitsForAllRanks[waits.pattern.get(wait)] ? waits.operation.get(wait) : NONE;
      const blocks = operation !== NONE && !(collectives.flags.get(operation) & OperationFlag.nonBlocking);
      const instance = blocks ? instanceOfCollective.get(operation) : NONE;
      if (instance !== NONE && instances.sizeOf(instance) >= everyone)
        synchronisedAt[instance] = Math.max(synchronisedAt[instance], waits.end.get(wait));
      else if (waits.end.get(wait) - waits.start.get(wait) < leastCharge || !isBetweenRanks(context, wait)) continue;
      else if (excessOf(context, wait) >= leastCharge) add(waits.end.get(wait), Step.wait, wait, location);
    }
  }
  for (let instance = 0; instance < instances.length; instance++)
    if (synchronisedAt[instance] > -Infinity) add(synchronisedAt[instance], Step.synchronisation, instance, NONE);

  const rows = steps.view();
  const { time } = rows;
  const order = new Int32Array(rows.length).map((_, row) => row).sort((a, b) => time[a] - time[b] || a - b);
  return { ...rows, order };
}

/** Follows each delay forwards: a rank that waits for one that lags takes over the lag, as far as it had to wait. */
export function propagate(context: WaveContext, delays: Delay[]): Propagation {
  const { trace, waits, communication, leastCharge } = context;
  const { instances, collectives } = communication;
  const rankOf = Int32Array.from(trace.definitions.locations, ({ rank }) => rank);
  const lags = new Lags(trace.definitions.processes.length, delays.length);
  const charges = new GrowingTable(chargeSchema);
  const synchronisations: Ticks[] = [];

  const charge = (wait: WaitIndex, location: number, least: number) => {
    if (waits.causeLocation.get(wait) === NONE) return;
    const [waiter, cause] = [rankOf[location], rankOf[waits.causeLocation.get(wait)]];
    const oldest = oldestLagThatCounts(context, wait);
    for (let left = excessOf(context, wait); left >= least; ) {
      const source = lags.largestLead(cause, waiter, oldest);
      const ticks = source === NONE ? 0 : Math.min(left, lags.lead(source, waiter));
      if (ticks < least) return;
      left -= ticks;
      const delay = lags.table.rows.delay[source];
      const row = charges.add();
      charges.rows.wait[row] = wait;
      charges.rows.delay[row] = delay;
      charges.rows.ticks[row] = ticks;
      const lag = lags.add(delay, waiter, ticks, waits.start.get(wait));
      const { rows } = lags.table;
      if (Math.max(rows.until[source], rows.until[lag]) >= oldest) rows.until[lag] = waits.end.get(wait);
      if (rows.wait[lag] !== NONE || !isPointToPoint[waits.pattern.get(wait)]) continue;
      rows.wait[lag] = wait;
      rows.charge[lag] = ticks;
      rows.cause[lag] = source;
    }
  };

  const synchronise = (instance: InstanceIndex) => {
    for (const operation of instances.membersOf(instance)) {
      const location = locationOfRow(collectives, operation);
      const call = collectives.call.get(operation);
      const wait = waits.call.firstAtLeast(call, waits.first[location], waits.first[location + 1]);
      if (wait < waits.first[location + 1] && waits.call.get(wait) === call) charge(wait, location, LEAST_REAL_WAIT);
    }
    lags.endAll();
  };

  const { order, time, kind, subject, location } = stepsOf(context, delays);
  /** By location: its step that ends a wait now and has not been taken, or NONE. */
  const pending = new Int32Array(rankOf.length).fill(NONE);
  for (let from = 0, to = 0; from < order.length; from = to) {
    for (; to < order.length && time[order[to]] === time[order[from]]; to++)
      if (kind[order[to]] === Step.wait) pending[location[order[to]]] = order[to];
    for (let index = from; index < to; index++) {
      const step = order[index];
      if (kind[step] === Step.delay) {
        const { amplitude, end } = delays[subject[step]];
        const origin = lags.add(subject[step], rankOf[location[step]], amplitude, time[step]);
        lags.table.rows.until[origin] = end;
      } else if (kind[step] === Step.wait) {
        // On an ideal network a whole chain of waits ends in one instant. Its causes go first.
        const chain: number[] = [];
        for (let at = location[step]; at !== NONE && pending[at] !== NONE; ) {
          const next = pending[at];
          chain.push(next);
          pending[at] = NONE;
          at = waits.causeLocation.get(subject[next]);
        }
        for (const link of chain.reverse()) charge(subject[link], location[link], leastCharge);
      } else if (lags.anyLive) {
        synchronise(subject[step]);
        synchronisations.push(time[step]);
      }
    }
  }
  return { lags, charges: charges.finish(), synchronisations };
}
