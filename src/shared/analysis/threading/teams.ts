import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { type CallIndex, RecordKind } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import type { Tables } from '../matching/communication';

/** One execution of a parallel region. `fork` and `join` are its master's rows of `records`, or NONE. */
const teamSchema = { fork: 'i32', join: 'i32', size: 'i32', firstBarrier: 'i32' } as const;

/**
 * One thread's stay in a team, in order of location and time. `begin` and `end` are rows of `records`, `region` is
 * its call of the parallel region, and `outer` the stay that it is nested in. All but `begin` may be NONE.
 */
const staySchema = {
  team: 'i32',
  location: 'i32',
  begin: 'i32',
  end: 'i32',
  region: 'i32',
  outer: 'i32',
  isMaster: 'u8',
} as const;

/** A barrier as a whole: the call that entered it last, when the first left it, and the team's next barrier. */
const barrierSchema = { lastCall: 'i32', firstLeave: 'time', next: 'i32' } as const;

const arrivalSchema = { barrier: 'i32', stay: 'i32', call: 'i32' } as const;

export interface Teams {
  teams: Table<typeof teamSchema>;
  stays: Table<typeof staySchema>;
  barriers: Table<typeof barrierSchema>;
  /** Each call of a barrier. */
  arrivals: Table<typeof arrivalSchema>;
}

/** The k-th time that each thread joins a communicator makes one team, and their k-th barriers in it are one. */
export function findTeams(trace: Trace, { calls, records }: Tables): Teams {
  const teams = new GrowingTable(teamSchema);
  const stays = new GrowingTable(staySchema);
  const barriers = new GrowingTable(barrierSchema);
  const arrivals = new GrowingTable(arrivalSchema);
  const isBarrier = pathsWithRole(trace, 'barrier', 'implicitBarrier');
  const isParallel = pathsWithRole(trace, 'parallel');

  const addTeam = () => {
    const team = teams.add();
    teams.rows.fork[team] = teams.rows.join[team] = teams.rows.firstBarrier[team] = NONE;
    teams.rows.size[team] = 0;
    return team;
  };

  /** Returns the barrier, which follows `previous` in the stay's team. */
  const arrive = (stay: number, previous: number, call: CallIndex) => {
    const team = stays.rows.team[stay];
    let barrier = previous === NONE ? teams.rows.firstBarrier[team] : barriers.rows.next[previous];
    if (barrier === NONE) {
      barrier = barriers.add();
      barriers.rows.lastCall[barrier] = call;
      barriers.rows.firstLeave[barrier] = Infinity;
      barriers.rows.next[barrier] = NONE;
      if (previous === NONE) teams.rows.firstBarrier[team] = barrier;
      else barriers.rows.next[previous] = barrier;
    }
    const { lastCall, firstLeave } = barriers.rows;
    if (calls.enter.get(call) > calls.enter.get(lastCall[barrier])) lastCall[barrier] = call;
    firstLeave[barrier] = Math.min(firstLeave[barrier], calls.leave.get(call));
    const arrival = arrivals.add();
    arrivals.rows.barrier[arrival] = barrier;
    arrivals.rows.stay[arrival] = stay;
    arrivals.rows.call[arrival] = call;
    return barrier;
  };

  const walk = (location: number, teamsByCommunicator: Map<number, number[]>) => {
    const joined = new Map<number, number>();
    /** The latest barrier of each open stay. */
    const latestBarriers: number[] = [];
    let [stay, ended, fork] = [NONE, NONE, NONE];
    let call = calls.first[location];
    for (let record = records.first[location], end = records.first[location + 1]; record <= end; record++) {
      if (record === end && stay === NONE) return;
      const time = record < end ? records.time.get(record) : Infinity;
      // On a coarse clock, the last thread enters the closing barrier just as its stay ends.
      const ends = records.kind.get(record) === RecordKind.teamEnd;
      const isBefore = (row: CallIndex) =>
        calls.enter.get(row) < time || (ends && isBarrier[calls.path.get(row)] && calls.leave.get(row) <= time);
      for (; call < calls.first[location + 1] && isBefore(call); call++) {
        if (stay === NONE) continue;
        if (isBarrier[calls.path.get(call)]) latestBarriers.push(arrive(stay, latestBarriers.pop() ?? NONE, call));
        else if (isParallel[calls.path.get(call)] && stays.rows.region[stay] === NONE) stays.rows.region[stay] = call;
      }
      if (record === end) return;
      const kind = records.kind.get(record);
      if (kind === RecordKind.fork) fork = record;
      else if (kind === RecordKind.join && ended !== NONE) teams.rows.join[stays.rows.team[ended]] = record;
      else if (kind === RecordKind.teamEnd && stay !== NONE) {
        stays.rows.end[stay] = record;
        latestBarriers.pop();
        [ended, stay] = [stay, stays.rows.outer[stay]];
      } else if (kind === RecordKind.teamBegin) {
        const communicator = records.subject.get(record);
        const known = teamsByCommunicator.get(communicator) ?? [];
        teamsByCommunicator.set(communicator, known);
        const count = joined.get(communicator) ?? 0;
        joined.set(communicator, count + 1);
        known[count] ??= addTeam();
        const team = known[count];
        teams.rows.size[team]++;
        if (fork !== NONE) teams.rows.fork[team] = fork;

        const row = stays.add();
        const { rows } = stays;
        rows.team[row] = team;
        rows.location[row] = location;
        rows.begin[row] = record;
        rows.end[row] = rows.region[row] = NONE;
        rows.outer[row] = stay;
        rows.isMaster[row] = Number(fork !== NONE);
        latestBarriers.push(NONE);
        [stay, fork] = [row, NONE];
      }
    }
  };

  for (const { firstLocation, locationCount } of trace.definitions.processes) {
    const teamsByCommunicator = new Map<number, number[]>();
    for (let thread = 0; thread < locationCount; thread++) walk(firstLocation + thread, teamsByCommunicator);
  }
  return {
    teams: teams.finish(SharedArrayBuffer),
    stays: stays.finish(SharedArrayBuffer),
    barriers: barriers.finish(SharedArrayBuffer),
    arrivals: arrivals.finish(SharedArrayBuffer),
  };
}
