import { clamp } from '../../base/numbers';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { GrowingTable } from '../../trace/table';
import { definePartedLayer, shortcut } from '../layer';
import { groupByKey } from '../matching/rows';
import { batchesIn, type Part } from '../parts';
import type { WaitIndex } from '../waits/waits';
import { propagationLayer } from './propagation-layer';
import { isPointToPoint, waitsForAllRanks } from './rank-waits';
import { Unexplained } from './unexplained';
import { isMarked, joinMarks, WaitMarks } from './wait-marks';
import { type WaveContext, waveContextLayer } from './wave-context';

/** How many of a cause's waits are searched for a long one. */
const MOST_BRIEF_WAITS = 16;
/** Two waits begin together if they begin less than this share of a stage's work apart. */
const MOST_START_GAP = 0.25;
/** A collective waits for the pipeline to drain if the last rank's waiting in the pipeline explains this share of it. */
const LEAST_DRAIN_SHARE = 0.5;

/** Visits those waits of a part whose unexplained time is long, and that last at least `shortest`. */
function forLongWaits(
  context: WaveContext,
  unexplained: Unexplained,
  part: Part,
  shortest: number,
  visit: (wait: WaitIndex) => void,
) {
  const { waits, leastCharge } = context;
  const window = new RowWindow({ start: waits.start, end: waits.end });
  for (const { from, to } of batchesIn(waits, part)) {
    const { start, end } = window.moveTo(waits.first[from], waits.first[to]);
    for (let row = 0; row < window.length; row++)
      if (end[row] - start[row] >= shortest && unexplained.of(window.from + row) >= leastCharge)
        visit(window.from + row);
  }
}

const outerSchema = { wait: 'i32', start: 'f64', end: 'f64', cause: 'i32', causeTime: 'f64' } as const;

/**
 * Marks the waits in which a pipeline fills. A wave's waits begin one after another. These begin together, and only
 * end one after another, since each rank waits for work that its partner cannot begin yet:
 *
 *     rank 0  ████████████
 *     rank 1  ░░░░████████████
 *     rank 2  ░░░░░░░░████████████
 */
const fillingLayer = definePartedLayer({
  name: 'pipelineFilling',
  needs: { context: waveContextLayer, propagation: propagationLayer },
  computePart({ context, propagation }, part) {
    const marks = new WaitMarks();
    if (context.unavailable) return marks.runs;
    const { leastCharge, trace } = context;
    const { first, start, end, pattern, causeLocation, causeTime } = context.waits;
    const unexplained = new Unexplained(context, propagation.charges);
    const found = new GrowingTable(outerSchema);
    // Such a wait holds a stage's work, and the cause's long wait but for the gap between their starts.
    forLongWaits(context, unexplained, part, (2 - MOST_START_GAP) * leastCharge, (wait) => {
      if (!isPointToPoint[pattern.get(wait)]) return;
      const row = found.add();
      found.rows.wait[row] = wait;
      found.rows.start[row] = start.get(wait);
      found.rows.end[row] = end.get(wait);
      found.rows.cause[row] = causeLocation.get(wait);
      found.rows.causeTime[row] = causeTime.get(wait);
    });

    let hint = 0;
    /** The cause's last long wait that ends between two times, or NONE. A blocking exchange may put brief ones after it. */
    const waitOfCause = (cause: LocationIndex, after: Ticks, until: Ticks): WaitIndex => {
      hint = end.firstAboveNear(until, clamp(hint, first[cause], first[cause + 1]), first[cause], first[cause + 1]);
      let inner = hint - 1;
      for (let left = MOST_BRIEF_WAITS; left > 0 && inner >= first[cause] && end.get(inner) > after; inner--, left--)
        if (unexplained.isLong(inner)) return inner;
      return NONE;
    };

    // Cause by cause, no page of another rank is loaded twice.
    const outer = found.view();
    for (const row of groupByKey(outer.length, trace.definitions.locations.length, (row) => outer.cause[row]).rows) {
      const inner = waitOfCause(outer.cause[row], outer.start[row], outer.causeTime[row]);
      if (inner === NONE || !isPointToPoint[pattern.get(inner)]) continue;
      const work = outer.end[row] - end.get(inner);
      if (work < leastCharge || outer.start[row] - start.get(inner) > MOST_START_GAP * work) continue;
      marks.add(outer.wait[row]);
      marks.add(inner);
    }
    return marks.runs;
  },
  join: (parts, { context }) => joinMarks(parts, context.waits.length),
});

const pathOf = ({ communication, waits }: WaveContext, wait: WaitIndex) =>
  communication.calls.path.get(waits.call.get(wait));

interface Pipeline {
  /** Empty if no pipeline fills. */
  filling: Uint8Array;
  /** By call path: above 0 where it mostly waits like that. Its other long waits are stages whose neighbours had no need to wait. */
  balance: Float64Array;
}

export const pipelineLayer = definePartedLayer({
  name: 'pipeline',
  needs: { context: waveContextLayer, propagation: propagationLayer, filling: fillingLayer },
  shortcut: shortcut(fillingLayer, (filling) =>
    filling.length === 0 ? { filling, balance: new Float64Array() } : undefined,
  ),
  computePart({ context, propagation, filling }, part) {
    const balances = new Map<number, number>();
    const unexplained = new Unexplained(context, propagation.charges);
    forLongWaits(context, unexplained, part, context.leastCharge, (wait) => {
      const path = pathOf(context, wait);
      balances.set(path, (balances.get(path) ?? 0) + (isMarked(filling, wait) ? 1 : -1) * unexplained.of(wait));
    });
    return balances;
  },
  join(parts, { trace, filling }): Pipeline {
    const balance = new Float64Array(trace.callTree.length);
    for (const part of parts) for (const [path, ticks] of part) balance[path] += ticks;
    return { filling, balance };
  },
});

/** Tells whether a wait with so many unexplained ticks is for a pipeline to fill, or upstream for it to drain. */
export function pipelineTest(context: WaveContext, unexplained: Unexplained, { filling, balance }: Pipeline) {
  const { first, end, pattern, causeLocation, causeTime } = context.waits;
  const isStage = (longWait: WaitIndex) => isMarked(filling, longWait) || balance[pathOf(context, longWait)] > 0;

  const known = new Map<LocationIndex, { last: WaitIndex; behind: number }>();
  /** How long a location has waited in the pipeline up to a time, since it last waited in a collective. */
  const behindAt = (location: LocationIndex, time: Ticks): number => {
    const last = end.firstAbove(time, first[location], first[location + 1]) - 1;
    const earlier = known.get(location);
    let behind = 0;
    for (let wait = last; wait >= first[location] && !waitsForAllRanks[pattern.get(wait)]; wait--) {
      if (wait === earlier?.last) {
        behind += earlier.behind;
        break;
      }
      if (unexplained.isLong(wait) && isStage(wait)) behind += unexplained.of(wait);
    }
    known.set(location, { last, behind });
    return behind;
  };

  return (wait: WaitIndex, ticks: number): boolean => {
    if (ticks < context.leastCharge) return false;
    if (isStage(wait)) return true;
    const cause = waitsForAllRanks[pattern.get(wait)] ? causeLocation.get(wait) : NONE;
    return cause !== NONE && behindAt(cause, causeTime.get(wait)) >= LEAST_DRAIN_SHARE * ticks;
  };
}
