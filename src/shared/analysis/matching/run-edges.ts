import type { Trace } from '../../index/trace';
import { correctedTime } from '../../trace/clock-map';
import { NONE, type Role } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { GrowingTable, joinTables } from '../../trace/table';
import type { AllRows } from '../../trace/tables';
import { definePartedLayer } from '../layer';
import type { Part } from '../parts';
import { pathsWithRole } from './call-roles';
import { type EdgeCalls, edgeCallSchema } from './communication';
import { tablesLayer } from './inferred-layer';
import { endRow, firstRow, locationOfRow } from './rows';

function firstCallsWithRole(trace: Trace, calls: AllRows<'calls'>, role: Role, part: Part): EdgeCalls {
  const marked = pathsWithRole(trace, role);
  const found = new GrowingTable(edgeCallSchema);
  const window = new RowWindow({ path: calls.path });
  for (const process of marked.includes(1) ? part.processes : []) {
    const { path } = window.moveTo(firstRow(calls, process), endRow(calls, process));
    let index = 0;
    while (index < window.length && !marked[path[index]]) index++;
    if (index === window.length) continue;
    const [row, call] = [found.add(), window.from + index];
    const { rows } = found;
    rows.call[row] = call;
    rows.path[row] = path[index];
    rows.location[row] = locationOfRow(calls, call, process);
    rows.enter[row] = correctedTime(trace.clock, rows.location[row], calls.enter.get(call));
    rows.leave[row] = correctedTime(trace.clock, rows.location[row], calls.leave.get(call));
  }
  return found.finish();
}

/** Each rank's MPI_Init and MPI_Finalize. */
export const runEdgesLayer = definePartedLayer({
  name: 'runEdges',
  needs: { tables: tablesLayer },
  stored: true,
  computePart: ({ trace, tables: { calls } }, part) =>
    (['init', 'finalize'] as const).map((role) => firstCallsWithRole(trace, calls, role, part)),
  join(parts) {
    const joined = (role: number) =>
      joinTables(
        edgeCallSchema,
        parts.map((part) => part[role]),
      );
    return { inits: joined(0), finalizes: joined(1) };
  },
});

/** The row that was entered last, the lowest among equals, or NONE. */
export function lastEntered({ enter }: EdgeCalls): number {
  return enter.reduce((last, time, row) => (last === NONE || time > enter[last] ? row : last), NONE);
}
