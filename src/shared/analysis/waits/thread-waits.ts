import type { Trace } from '../../index/trace';
import { NONE, type Process, type Ticks } from '../../trace/definitions';
import { type CallIndex, RecordKind } from '../../trace/tables';
import { regionOfCall } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { endRow, firstRow, locationOfRow, recordsOfKind } from '../matching/rows';
import type { CallSteps } from './call-steps';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern, WaitFlag } from './waits';

/** A thread that asks for a lock waits until the holder before it lets go. */
export function findLockWaits(trace: Trace, { calls, records }: Tables, process: Process, waits: UnorderedWaits): void {
  const { kind, subject, id, value, time } = records;
  const events = recordsOfKind(records, process, RecordKind.lockAcquire, RecordKind.lockRelease).sort(
    (a, b) =>
      subject.get(a) - subject.get(b) ||
      id.get(a) - id.get(b) ||
      value.get(a) - value.get(b) ||
      time.get(a) - time.get(b) ||
      a - b,
  );
  for (let index = 1; index < events.length; index++) {
    const release = events[index - 1];
    const acquire = events[index];
    if (kind.get(release) !== RecordKind.lockRelease || kind.get(acquire) !== RecordKind.lockAcquire) continue;
    if (subject.get(release) !== subject.get(acquire) || id.get(release) !== id.get(acquire)) continue;
    const call = records.call.get(acquire);
    const region = regionOfCall(trace, calls, call);
    const holder = locationOfRow(records, release, process);
    if ((region?.role !== 'lock' && region?.role !== 'critical') || holder === locationOfRow(records, acquire, process))
      continue;
    const openMp = region.role === 'critical' ? Pattern.ompCriticalContention : Pattern.ompLockContention;
    waits.add(
      call,
      region.paradigm === 'openmp' ? openMp : Pattern.threadLockContention,
      acquire,
      holder,
      time.get(release),
    );
  }
}

/** No record says whose turn it is in an ordered block. A thread waited for the one that passed the block before it. */
export function findOrderedWaits(
  { calls }: Tables,
  isOrdered: Uint8Array,
  process: Process,
  steps: CallSteps,
  waits: UnorderedWaits,
): void {
  const turns: { call: CallIndex; start: Ticks }[] = [];
  for (let call = firstRow(calls, process), end = endRow(calls, process); call < end; call++)
    if (isOrdered[calls.path.get(call)]) turns.push({ call, start: steps.startOfFirstCallee(call) });
  turns.sort((a, b) => a.start - b.start);
  for (let turn = 1; turn < turns.length; turn++) {
    const [before, { call, start }] = [turns[turn - 1].call, turns[turn]];
    const holder = locationOfRow(calls, before, process);
    if (holder !== locationOfRow(calls, call, process))
      waits.add(call, Pattern.ompOrdered, NONE, holder, Math.min(calls.leave.get(before), start), WaitFlag.inferred);
  }
}

export function findJoinWaits({ records }: Tables, process: Process, waits: UnorderedWaits): void {
  const ends = new Map(recordsOfKind(records, process, RecordKind.threadEnd).map((end) => [records.id.get(end), end]));
  for (const join of recordsOfKind(records, process, RecordKind.threadWait)) {
    const end = ends.get(records.id.get(join));
    if (end === undefined || records.call.get(join) === NONE) continue;
    waits.add(
      records.call.get(join),
      Pattern.threadJoin,
      join,
      locationOfRow(records, end, process),
      records.time.get(end),
    );
  }
}
