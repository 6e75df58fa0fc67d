import { grouped, maxBy } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { NONE, type Rank } from '../../trace/definitions';
import type { RecordIndex } from '../../trace/tables';
import { collectiveOperations, RecordKind } from '../../trace/tables';
import { regionOfCall } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern } from './waits';
import { Windows } from './windows';

type GroupStep = 'start' | 'complete' | 'post' | 'wait';

export function findOneSidedWaits(trace: Trace, tables: Tables, waits: UnorderedWaits): void {
  const windows = new Windows(trace, tables);
  for (const records of windows.records()) {
    const ofKind = (...kinds: number[]) => records.filter((record) => kinds.includes(tables.records.kind.get(record)));
    findCollectiveWaits(windows, ofKind(RecordKind.windowCollective), waits);
    findGroupWaits(windows, ofKind(RecordKind.windowGroupSync), waits);
    findLockWaits(
      windows,
      ofKind(RecordKind.windowLockRequest, RecordKind.windowLockAcquire, RecordKind.windowLockRelease),
      waits,
    );
  }
}

/** Fences, and making and freeing the window. The library need not synchronise in them, so all must overlap. */
function findCollectiveWaits(windows: Windows, records: Int32Array, waits: UnorderedWaits): void {
  const { call, id } = windows.tables.records;
  const byRank = [...grouped(records, (record) => windows.rankOf(record)).values()];
  for (let k = 0; byRank.length > 1 && byRank.every((own) => k < own.length); k++) {
    const members = byRank.map((own) => own[k]);
    const last = maxBy(members, (member) => windows.enterOf(member));
    if (members.some((member) => windows.leaveOf(member) < windows.enterOf(last))) continue;
    const operation = collectiveOperations[id.get(last)];
    const making = /^(create|allocate)/.test(operation) ? Pattern.waitAtWindowCreate : Pattern.waitAtWindowFree;
    const pattern = operation === 'barrier' ? Pattern.waitAtFence : making;
    for (const member of members)
      waits.add(call.get(member), pattern, member, windows.locationOf(last), windows.enterOf(last));
  }
}

/** An origin's k-th start and complete towards a target go with the target's k-th post and wait for that origin. */
function findGroupWaits(windows: Windows, records: Int32Array, waits: UnorderedWaits): void {
  const { trace, tables } = windows;
  const { call, id } = tables.records;
  const { communicators, processes } = trace.definitions;
  const pairs = new Map<number, Record<GroupStep, number[]>>();
  const nameOf = (record: RecordIndex) => regionOfCall(trace, tables.calls, call.get(record))?.name.toLowerCase() ?? '';
  for (const record of records) {
    const step = /start|complete|post|wait/.exec(nameOf(record).replace('test', 'wait'))?.[0] as GroupStep | undefined;
    if (!step) continue;
    const rank = windows.rankOf(record);
    for (const partner of communicators[id.get(record)]?.members ?? []) {
      const key =
        step === 'start' || step === 'complete' ? rank * processes.length + partner : partner * processes.length + rank;
      const pair = pairs.get(key) ?? { start: [], complete: [], post: [], wait: [] };
      pairs.set(key, pair);
      pair[step].push(record);
    }
  }
  for (const { start, complete, post, wait } of pairs.values()) {
    for (let k = 0; k < Math.min(start.length, post.length); k++) {
      const posted = windows.enterOf(post[k]);
      const blocked = windows.blockedCall(start[k], complete[k] ?? start[k], posted);
      if (blocked !== NONE) waits.add(blocked, Pattern.latePost, start[k], windows.locationOf(post[k]), posted);
      if (k >= complete.length || k >= wait.length || nameOf(wait[k]).includes('test')) continue;
      waits.add(
        call.get(wait[k]),
        Pattern.earlyWait,
        wait[k],
        windows.locationOf(complete[k]),
        windows.enterOf(complete[k]),
      );
    }
  }
}

/** Locks are granted in the order of their releases. A lock on all targets has the target NONE, and is shared. */
function findLockWaits(windows: Windows, records: Int32Array, waits: UnorderedWaits): void {
  const { kind, peer, value, time } = windows.tables.records;
  const requestOfRelease = new Map<number, number>();
  for (const own of grouped(records, (record) => windows.rankOf(record)).values()) {
    const open = new Map<Rank, number>();
    for (const record of own) {
      const request = open.get(peer.get(record));
      if (kind.get(record) !== RecordKind.windowLockRelease) open.set(peer.get(record), request ?? record);
      else if (open.delete(peer.get(record))) requestOfRelease.set(record, request ?? record);
    }
  }

  const lastRelease = new Map<Rank, number>();
  const lastExclusive = new Map<Rank, number>();
  for (const [release, request] of [...requestOfRelease].sort(([a], [b]) => time.get(a) - time.get(b))) {
    const target = peer.get(release);
    const shared = value.get(request) === 1 || target === NONE;
    for (const holder of shared ? [lastExclusive.get(target)] : [lastRelease.get(target), lastRelease.get(NONE)]) {
      if (holder === undefined || windows.rankOf(holder) === windows.rankOf(release)) continue;
      // The release is recorded at the end of the unlock, by when the waiter may already be on its way.
      const freed =
        windows.blockedCall(request, release, time.get(holder)) === NONE ? windows.enterOf(holder) : time.get(holder);
      const blocked = windows.blockedCall(request, release, freed);
      if (blocked !== NONE)
        waits.add(blocked, Pattern.windowLockContention, request, windows.locationOf(holder), freed);
    }
    lastRelease.set(target, release);
    if (!shared) lastExclusive.set(target, release).set(NONE, release);
  }
}
