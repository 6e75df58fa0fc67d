import { type LocationIndex, NONE, type Process } from '../../trace/definitions';
import { type AllRows, type RecordIndex, RecordKind } from '../../trace/tables';
import { locationOfRow } from '../matching/rows';
import type { StepPages } from '../step-pages';
import type { DependencyCollector } from './collector';
import { idleSince } from './idle-since';
import { SourceRecords } from './source-records';

type Records = AllRows<'records'>;

/** More than any process has threads, so that a thread's number and a count make one key. */
const THREADS = 2 ** 20;

/** Forks, joins, created threads and tasks that ran on another thread than their creator. */
export function findThreadDependencies(
  process: Process,
  records: Records,
  pages: StepPages,
  found: DependencyCollector,
): void {
  const locations = Array.from({ length: process.locationCount }, (_, thread) => process.firstLocation + thread);
  findForksAndJoins(locations, records, found);
  findCreations(locations, records, pages, found);
}

function findForksAndJoins(locations: LocationIndex[], records: Records, found: DependencyCollector): void {
  const { first, kind, time, subject } = records;
  const forks = new SourceRecords(records);
  /** By the row of the forking thread's own team begin: its fork. */
  const forkOfBegin = new Map<RecordIndex, RecordIndex>();
  for (const location of locations) {
    for (let row = first[location], fork = NONE; row < first[location + 1]; row++) {
      if (kind.get(row) === RecordKind.fork) fork = row;
      if (kind.get(row) !== RecordKind.teamBegin || fork === NONE) continue;
      forks.add(subject.get(row), fork);
      forkOfBegin.set(row, fork);
      fork = NONE;
    }
  }

  /** By fork: the team end of the worker that finished last. */
  const lastEnds = new Map<RecordIndex, RecordIndex>();
  const joins: { fork: RecordIndex; ownEnd: RecordIndex; join: RecordIndex }[] = [];
  for (const location of locations) {
    const open: RecordIndex[] = [];
    let idleFrom = -Infinity;
    let ended: { fork: RecordIndex; ownEnd: RecordIndex } | null = null;
    for (let row = first[location]; row < first[location + 1]; row++) {
      if (kind.get(row) === RecordKind.teamBegin) {
        const fork = forkOfBegin.get(row) ?? forks.find(subject.get(row), time.get(row));
        open.push(fork);
        if (fork !== NONE)
          found.add('fork', locationOfRow(records, fork), time.get(fork), location, time.get(row), idleFrom);
      } else if (kind.get(row) === RecordKind.teamEnd) {
        idleFrom = time.get(row);
        const fork = open.pop() ?? NONE;
        if (fork === NONE) continue;
        if (locationOfRow(records, fork) === location) ended = { fork, ownEnd: row };
        else if (time.get(row) >= time.get(lastEnds.get(fork) ?? row)) lastEnds.set(fork, row);
      } else if (kind.get(row) === RecordKind.join && ended) {
        joins.push({ ...ended, join: row });
        ended = null;
      }
    }
  }

  for (const { fork, ownEnd, join } of joins) {
    const end = lastEnds.get(fork);
    // Some runtimes tell a worker that its team has ended only when they next wake it. Nobody waited for that.
    if (end === undefined || time.get(end) > time.get(join)) continue;
    found.add(
      'join',
      locationOfRow(records, end),
      time.get(end),
      locationOfRow(records, join),
      time.get(join),
      time.get(ownEnd),
    );
  }
}

function findCreations(
  locations: LocationIndex[],
  records: Records,
  pages: StepPages,
  found: DependencyCollector,
): void {
  const { first, kind, time, subject, peer, id } = records;
  const threads = new SourceRecords(records);
  const tasksByTeam = new Map<number, SourceRecords>();
  const from = first[locations[0]];
  const to = first[locations[0] + locations.length];
  for (let row = from; row < to; row++) {
    if (kind.get(row) === RecordKind.threadCreate) threads.add(id.get(row), row);
    if (kind.get(row) !== RecordKind.taskCreate) continue;
    const tasks = tasksByTeam.get(subject.get(row)) ?? new SourceRecords(records);
    tasksByTeam.set(subject.get(row), tasks);
    tasks.add(id.get(row) * THREADS + peer.get(row), row);
  }

  const started = new Uint8Array(to - from);
  for (const location of locations) {
    for (let row = first[location]; row < first[location + 1]; row++) {
      if (kind.get(row) === RecordKind.threadBegin) {
        const create = threads.find(id.get(row), time.get(row));
        if (create === NONE) continue;
        found.add('threadCreate', locationOfRow(records, create), time.get(create), location, time.get(row), -Infinity);
      } else if (kind.get(row) === RecordKind.taskSwitch) {
        const create =
          tasksByTeam.get(subject.get(row))?.find(id.get(row) * THREADS + peer.get(row), time.get(row)) ?? NONE;
        if (create === NONE || started[create - from]) continue;
        started[create - from] = 1;
        const creator = locationOfRow(records, create);
        if (creator === location) continue;
        found.add(
          'task',
          creator,
          time.get(create),
          location,
          time.get(row),
          idleSince(pages, location, time.get(row)),
        );
      }
    }
  }
}
