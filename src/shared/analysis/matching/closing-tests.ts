import type { Trace } from '../../index/trace';
import type { PathIndex } from '../../trace/call-tree';
import { NONE, type Ticks } from '../../trace/definitions';
import { asPaged } from '../../trace/paged-table';
import { isEnter } from '../../trace/steps';
import { allocateTable, GrowingTable } from '../../trace/table';
import { schemas } from '../../trace/tables';
import { markPaths, pathsWithRole, testsRequest } from './call-roles';
import type { Tables } from './communication';

const testSchema = { ...schemas.calls, location: 'i32' } as const;

/** The last test before each post. Tests that never repeat, or that a wait ever follows, only nudge the library. */
function findClosingTests(trace: Trace, isTest: Uint8Array) {
  const posts = pathsWithRole(trace, 'postSend', 'postReceive', 'postCollective', 'start');
  const waits = pathsWithRole(trace, 'wait');
  const nudges = new Uint8Array(isTest.length);
  const repeats = new Uint8Array(isTest.length);
  const tests = new GrowingTable(testSchema);
  for (const location of trace.definitions.locations.keys()) {
    let last = NONE;
    for (const steps of trace.steps(location)) {
      for (let step = 1; step < steps.length; step++) {
        const path = steps.path[step];
        if (!isEnter(steps, step)) {
          if (last !== NONE && isTest[steps.path[step - 1]]) tests.rows.leave[last] = steps.time[step];
        } else if (isTest[path]) {
          if (last === NONE || tests.rows.path[last] !== path) last = tests.add();
          else repeats[path] = 1;
          tests.rows.enter[last] = tests.rows.leave[last] = steps.time[step];
          tests.rows.path[last] = path;
          tests.rows.location[last] = location;
        } else if (posts[path] || waits[path]) {
          if (last !== NONE && waits[path]) nudges[tests.rows.path[last]] = 1;
          last = NONE;
        }
      }
    }
  }
  const { rows } = tests;
  return {
    rows,
    closing: Array.from({ length: tests.length }, (_, row) => row).filter(
      (row) => repeats[rows.path[row]] && !nudges[rows.path[row]],
    ),
  };
}

/**
 * A test has a row in `calls` only if the trace records what it completed. Where completions must be inferred, this
 * gives rows to the tests that can have completed something.
 */
export function addClosingTests(trace: Trace, tables: Tables): void {
  const { calls } = tables;
  const isTest = markPaths(trace, testsRequest);
  if (!isTest.includes(1)) return;
  for (let call = 0; call < calls.length; call++) isTest[calls.path.get(call)] = 0;
  if (!isTest.includes(1)) return;
  const { rows, closing } = findClosingTests(trace, isTest);
  if (closing.length === 0) return;

  const merged = allocateTable(schemas.calls, calls.length + closing.length);
  const first = new Int32Array(calls.first.length);
  const renumbered = new Int32Array(calls.length);
  let [old, next, added] = [0, 0, 0];
  const add = (enter: Ticks, leave: Ticks, path: PathIndex) => {
    merged.enter[next] = enter;
    merged.leave[next] = leave;
    merged.path[next] = path;
    return next++;
  };
  const copyOldUpTo = (end: number) => {
    for (; old < end; old++) renumbered[old] = add(calls.enter.get(old), calls.leave.get(old), calls.path.get(old));
  };
  for (let location = 0; location + 1 < first.length; location++) {
    const end = calls.first[location + 1];
    for (; added < closing.length && rows.location[closing[added]] === location; added++) {
      const test = closing[added];
      copyOldUpTo(calls.enter.firstAtLeast(rows.leave[test], old, end));
      add(rows.enter[test], rows.leave[test], rows.path[test]);
    }
    copyOldUpTo(end);
    first[location + 1] = next;
  }
  tables.calls = asPaged(schemas.calls, { ...merged, first });
  for (const { length, call } of [tables.sends, tables.receives, tables.collectives, tables.records])
    for (let row = 0; row < length; row++) if (call.get(row) !== NONE) call.set(row, renumbered[call.get(row)]);
}
