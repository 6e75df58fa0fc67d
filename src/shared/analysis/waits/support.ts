import type { Trace } from '../../index/trace';
import { formatCount } from '../../text/format';
import type { Region } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import { calledRegions, regionsHolding } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { hasUnknownMembers, operationOfRegion } from '../matching/infer-collectives';
import type { MessageCounts } from '../matching/message-counts';
import type { Polling } from '../matching/polling-layer';
import { patternOfOperation } from './collective-waits';
import { awaitsPut } from './late-puts';
import { type MetricGroup, metricNames, type WaitMetric, waitMetrics } from './metrics';
import { Pattern, type WaitPattern } from './waits';

export type Reasons = Partial<Record<WaitMetric, string>>;

export interface Support {
  /** Why the trace cannot give a metric. */
  unavailable: Reasons;
  /** Why a metric that it does give may be too low. */
  incomplete: Reasons;
}

const inGroups = (...groups: MetricGroup[]) => metricNames.filter((name) => groups.includes(waitMetrics[name].group));

const collectiveMetrics: [WaitPattern, ...WaitMetric[]][] = [
  ['waitAtBarrier', 'barrierCompletion'],
  ['waitAtNxN', 'nxnCompletion'],
  ['lateBroadcast'],
  ['earlyReduce'],
  ['earlyScan'],
];

/** A metric is zero if the tracer watched its runtime and saw no such wait. If it could not have seen one, it is not. */
export function supportOf(
  trace: Trace,
  communication: Communication,
  counts: MessageCounts,
  polling: Polling,
): Support {
  const { definitions } = trace;
  const { calls, sends, collectives, records, instances } = communication;
  const called = calledRegions(trace);
  const ran = (test: (region: Region) => boolean) => called.some(test);
  const kinds = new Set(records.kind);
  const support: Support = { unavailable: {}, incomplete: {} };
  const note = (reasons: Reasons, metrics: WaitMetric[], reason: string) => {
    for (const metric of metrics) if (!support.unavailable[metric]) reasons[metric] ??= reason;
  };
  const rule = (metrics: WaitMetric[], lacking: boolean, reason: string) =>
    lacking && note(support.unavailable, metrics, reason);

  rule(metricNames, definitions.isProfile === true, 'A profile has no timeline.');
  const mpi = ran(({ paradigm }) => paradigm === 'mpi' || paradigm === 'ccl') || sends.length + collectives.length > 0;
  rule(
    inGroups('Point-to-point', 'Collective', 'Start and end', 'One-sided'),
    !mpi,
    'The trace records no communication between ranks.',
  );
  rule(
    inGroups('Start and end'),
    !ran(({ paradigm }) => paradigm === 'mpi'),
    'The run has no calls that start and end all ranks.',
  );
  rule(['initCompletion'], !ran(({ role }) => role === 'init'), 'The trace does not record MPI_Init.');
  rule(['waitAtFinalize'], !ran(({ role }) => role === 'finalize'), 'The trace does not record MPI_Finalize.');

  const recorded = regionsHolding(trace, calls, [collectives], {
    counts: (row) => !hasUnknownMembers(collectives.operation.get(row)),
  });
  const namesOf = (test: (region: Region) => boolean) =>
    called
      .filter(test)
      .map(({ name }) => name)
      .join(', ');
  const bare = (test: (region: Region) => boolean) => namesOf((region) => test(region) && !recorded.has(region));

  const messages = inGroups('Point-to-point');
  const unmatched = Math.max(counts.unmatchedSends, counts.unmatchedReceives);
  const lost = `${formatCount(unmatched, 'message')} ${unmatched === 1 ? 'has' : 'have'} only one end in the trace, and the other cannot be inferred.`;
  const messaged = ran(
    ({ name, role }) =>
      counts.silentFunctions.includes(name) || ['send', 'receive', 'postSend', 'postReceive'].includes(role),
  );
  rule(messages, unmatched > counts.matched, lost);
  rule(
    messages,
    messaged && counts.matched === 0 && definitions.processes.length > 1,
    'The trace records point-to-point calls, but not their messages.',
  );
  if (unmatched > 0) note(support.incomplete, messages, lost);
  const silent = counts.silentFunctions.join(', ');
  if (silent) note(support.incomplete, messages, `The trace records no messages of ${silent}.`);
  const paused = polling.undecided.map((region) => definitions.regions[region].name).join(', ');
  if (paused)
    note(
      support.incomplete,
      ['pollingForSender', 'pollingForReceiver', 'pollingForCollective'],
      `The trace does not show whether ranks worked or idled between their calls of ${paused}.`,
    );

  const matched = new Set([...new Set(instances.operation)].map((operation) => patternOfOperation[operation]));
  for (const metrics of collectiveMetrics) {
    // A kernel's name need not tell its operation, and most are N×N collectives.
    const belongs = (region: Region) =>
      region.paradigm === 'ccl'
        ? region.role === 'collective' && metrics[0] === 'waitAtNxN'
        : patternOfOperation[operationOfRegion(region)] === Pattern[metrics[0]];
    const names = bare((region) => belongs(region) && region.role === 'collective');
    const reason = `The trace does not record who took part in ${names || 'these collectives'}.`;
    rule(metrics, ran(belongs) && !matched.has(Pattern[metrics[0]]), reason);
    if (names) note(support.incomplete, metrics, reason);
  }

  const windowRecords = [RecordKind.windowCollective, RecordKind.windowGroupSync, RecordKind.windowLockRelease];
  rule(
    inGroups('One-sided').filter((name) => name !== 'latePut'),
    ran(({ role, name }) => role === 'oneSided' && !/shmem/i.test(name)) &&
      !windowRecords.some((kind) => kinds.has(kind)),
    'The trace records one-sided calls, but not their windows.',
  );

  rule(
    ['latePut'],
    ran(awaitsPut) && !kinds.has(RecordKind.put) && !kinds.has(RecordKind.atomic),
    'The trace does not record where each put went.',
  );

  const locksUnrecorded = (paradigm: string, role: string) =>
    ran((region) => region.paradigm === paradigm && region.role === role) && !kinds.has(RecordKind.lockAcquire);
  const noHolder = 'The trace does not record who held each lock.';
  const teamed = kinds.has(RecordKind.teamBegin);
  rule(
    inGroups('OpenMP'),
    !teamed && !ran(({ paradigm }) => paradigm === 'openmp'),
    'The trace records no OpenMP constructs.',
  );
  rule(['ompExplicitBarrier', 'ompImplicitBarrier'], !teamed, 'The trace does not record which threads formed a team.');
  rule(
    ['ompFork', 'ompJoin', 'idleThreads', 'limitedParallelism'],
    !teamed || !kinds.has(RecordKind.fork),
    'The trace does not record forks and joins.',
  );
  rule(['ompCriticalContention'], locksUnrecorded('openmp', 'critical'), noHolder);
  rule(['ompLockContention'], locksUnrecorded('openmp', 'lock'), noHolder);
  rule(
    ['ompTaskWait', 'ompTaskGroup'],
    ran(({ role }) => role === 'taskWait') && !kinds.has(RecordKind.taskComplete),
    'The trace does not record task instances.',
  );

  rule(inGroups('Threads'), !ran(({ paradigm }) => paradigm === 'pthread'), 'The trace records no POSIX thread calls.');
  rule(
    ['threadJoin'],
    ran(({ role }) => role === 'join') && !kinds.has(RecordKind.threadWait),
    'The trace does not record which thread each join was for.',
  );
  rule(['threadLockContention'], locksUnrecorded('pthread', 'lock'), noHolder);

  rule(
    ['waitForDevice'],
    !definitions.locations.some(({ kind }) => kind === 'stream'),
    'The trace records no device streams.',
  );
  rule(
    ['waitForDevice'],
    !ran(({ role }) => role === 'deviceSync' || role === 'transfer'),
    'The trace records no calls in which the host waits for a device.',
  );
  return support;
}
