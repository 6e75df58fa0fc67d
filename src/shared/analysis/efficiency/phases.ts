import { maxOf, minOf, sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals, inclusiveByPath } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { TimeRange } from '../../trace/definitions';
import type { AllRows } from '../../trace/tables';
import { helperLocations, usesDevicesOrFramework } from '../devices/host-threads';
import { defineLayer } from '../layer';
import { pathsWithRole } from '../matching/call-roles';
import { communicationLayer } from '../matching/communication-layer';

/** Unlike `Trace.extent`, these are on the corrected clocks. */
export interface Phases {
  whole: TimeRange;
  /** From the last exit of MPI_Init to the last entry into MPI_Finalize. Start-up lies before it, shut-down after. */
  main: TimeRange;
  /** What efficiencies cover. That is `main`, except that the Paraver tools rate all of a trace, and so do we. */
  rated: TimeRange;
}

/** Without a call that starts the run, such as MPI_Init, `main` is about all of it. */
export const hasInit = (trace: Trace): boolean => pathsWithRole(trace, 'init').includes(1);

/** The marker by which a replayed trace keeps the range of its measured one, whose format it no longer has. */
export const REPLAYED_RANGE = { category: 'idlewave: replay', text: 'Replayed range' };

/** Less than this share of the run after a closing collective is no work. */
const AFTERMATH = 0.001;

function latest(times: ArrayLike<number>, otherwise: number): number {
  return times.length > 0 ? maxOf(times) : otherwise;
}

/**
 * For tracers that record neither MPI_Init nor MPI_Finalize. EZTrace gives each process its own time zero, at the end
 * of MPI_Init. And if all processes end with a collective, those that leave it first write their trace, which
 * can hold the others up for long.
 */
function guessMain(trace: Trace, calls: AllRows<'calls'>, whole: TimeRange): TimeRange {
  const collective = pathsWithRole(trace, 'collective');
  const lives = trace.definitions.processes.flatMap(({ firstLocation }) => {
    const range = trace.rangeOf(firstLocation);
    if (!range) return [];
    const last = calls.first[firstLocation + 1] - 1;
    const closes =
      last >= calls.first[firstLocation] &&
      collective[calls.path.get(last)] === 1 &&
      range.to - calls.leave.get(last) < AFTERMATH * (whole.to - whole.from);
    return { ...range, busyUntil: closes ? calls.enter.get(last) : range.to };
  });
  const firstEnd = lives.reduce((earliest, { to }) => Math.min(earliest, to), whole.to);
  const closed = lives.every(({ busyUntil, to }) => busyUntil < to && busyUntil <= firstEnd);
  const hasOwnZeros = trace.clock && trace.definitions.regions.some(({ name }) => name.startsWith('EZTrace '));
  return {
    from: hasOwnZeros ? lives.reduce((last, { from }) => Math.max(last, from), whole.from) : whole.from,
    to: closed ? firstEnd : whole.to,
  };
}

/** Correcting the clocks may have moved all first events later. And a helper thread, such as a watchdog, may outlive the run. */
function rangeOfWork(trace: Trace, whole: TimeRange): TimeRange {
  const isHelper = helperLocations(trace);
  const ranges = [...isHelper.keys()].flatMap((location) =>
    isHelper[location] ? [] : (trace.rangeOf(location) ?? []),
  );
  if (ranges.length === 0 || !usesDevicesOrFramework(trace)) return whole;
  return { from: Math.max(whole.from, minOf(ranges.map(({ from }) => from))), to: maxOf(ranges.map(({ to }) => to)) };
}

/**
 * The main phase from totals alone, as in a profile. All ranks leave MPI_Finalize at about the same time, so the one
 * with the least time after MPI_Init left that last, and the one with the shortest MPI_Finalize entered it last.
 */
export function mainFromTotals(trace: Trace, whole: TimeRange): TimeRange {
  const [isInit, isFinalize] = [pathsWithRole(trace, 'init'), pathsWithRole(trace, 'finalize')];
  const totals = emptyTotals(trace.callTree);
  const ranks = trace.definitions.processes.flatMap(({ firstLocation }) => {
    totals.exclusive.fill(0);
    addPathTotals(trace, firstLocation, EVERYTHING, totals);
    const inclusive = inclusiveByPath(trace.callTree, totals.exclusive);
    const [init, finalize] = [isInit, isFinalize].map((marks) =>
      sumOf(inclusive, (ticks, path) => ticks * marks[path]),
    );
    return init > 0 ? { afterInit: inclusive[ROOT] - init, finalize } : [];
  });
  if (ranks.length === 0) return whole;
  const least = (key: 'afterInit' | 'finalize') => minOf(ranks.map((rank) => rank[key]));
  return { from: whole.to - least('afterInit'), to: whole.to - least('finalize') };
}

export const phasesLayer = defineLayer({
  name: 'phases',
  needs: { communication: communicationLayer },
  stored: true,
  compute({ trace, communication: { calls, inits, finalizes } }): Phases {
    const ends = trace.definitions.locations.flatMap((_, location) => trace.rangeOf(location)?.to ?? []);
    const whole = { from: trace.extent.whole.from, to: latest([...ends, trace.extent.whole.to], 0) };
    const replayed = trace.definitions.markers.find(({ category }) => category === REPLAYED_RANGE.category);
    if (replayed?.duration) {
      const main = { from: replayed.time, to: Math.min(whole.to, replayed.time + replayed.duration) };
      return { whole, main, rated: main };
    }
    const guess = guessMain(trace, calls, rangeOfWork(trace, whole));
    const between = trace.definitions.isProfile
      ? mainFromTotals(trace, whole)
      : { from: latest(inits.leave, guess.from), to: latest(finalizes.enter, guess.to) };
    const main = between.from < between.to ? between : whole;
    return { whole, main, rated: trace.definitions.format === 'Paraver' ? whole : main };
  },
});
