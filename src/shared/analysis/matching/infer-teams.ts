import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Process, type Ticks } from '../../trace/definitions';
import { GrowingTable, type LocatedTable, reorderedTable } from '../../trace/table';
import { RecordKind, schemas } from '../../trace/tables';
import { pathsWithRole } from './call-roles';
import type { Tables } from './communication';

/** From a thread's entry into a parallel region to the end of the barrier that closes it. */
interface Stay {
  from: Ticks;
  to: Ticks;
}

/**
 * Adds the records of forks, teams and joins to a trace that has only the calls of parallel regions, as Paraver's do.
 * A team is an outermost region of a main thread, with the regions that other threads began while it ran. Null if
 * the trace needs none.
 */
export function withInferredTeams(
  trace: Trace,
  { calls, records }: Tables,
): LocatedTable<typeof schemas.records> | null {
  const isParallel = pathsWithRole(trace, 'parallel');
  if (trace.definitions.isProfile || !isParallel.includes(1) || records.kind.includes(RecordKind.teamBegin))
    return null;
  const closes = pathsWithRole(trace, 'implicitBarrier');
  const staysOf = (location: LocationIndex) => {
    const stays: Stay[] = [];
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const last = stays.at(-1);
      if (last && calls.enter.get(call) <= last.to && closes[calls.path.get(call)])
        last.to = Math.max(last.to, calls.leave.get(call));
      else if (isParallel[calls.path.get(call)] && !(last && calls.enter.get(call) < last.to))
        stays.push({ from: calls.enter.get(call), to: calls.leave.get(call) });
    }
    return stays;
  };

  const all = new GrowingTable(schemas.records, records.length + 1);
  const add = (time: Ticks, kind: number, subject: number, call = NONE, peer = NONE, id = 0, value = 0) => {
    const row = all.add();
    const { rows } = all;
    rows.time[row] = time;
    rows.kind[row] = kind;
    rows.subject[row] = subject;
    rows.call[row] = call;
    rows.peer[row] = peer;
    rows.id[row] = id;
    rows.value[row] = value;
  };
  const first = new Int32Array(records.first.length);
  const order: number[] = [];

  const addProcess = ({ firstLocation, locationCount }: Process) => {
    const teams = staysOf(firstLocation);
    const forks = teams.map(({ from }) => from);
    for (let location = firstLocation; location < firstLocation + locationCount; location++) {
      const isMaster = location === firstLocation;
      let previous = NONE;
      for (const { from, to } of isMaster ? teams : staysOf(location)) {
        // Each team gets a number of its own in place of a communicator.
        const team = firstAbove(forks, from) - 1;
        if (team === previous || team < 0 || from >= teams[team].to) continue;
        previous = team;
        if (isMaster) add(from, RecordKind.fork, NONE);
        add(from, RecordKind.teamBegin, team);
        add(Math.min(to, teams[team].to), RecordKind.teamEnd, team);
        if (isMaster) add(to, RecordKind.join, NONE);
      }
      const { time, kind, subject, call, peer, id, value } = records;
      for (let row = records.first[location]; row < records.first[location + 1]; row++)
        add(time.get(row), kind.get(row), subject.get(row), call.get(row), peer.get(row), id.get(row), value.get(row));
      const own = Array.from({ length: all.length - order.length }, (_, index) => order.length + index);
      for (const row of own.sort((a, b) => all.rows.time[a] - all.rows.time[b])) order.push(row);
      first[location + 1] = all.length;
    }
  };
  trace.definitions.processes.forEach(addProcess);
  return { ...reorderedTable(schemas.records, all.view(), order), first };
}
