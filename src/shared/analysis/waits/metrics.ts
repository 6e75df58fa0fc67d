import { formatShare } from '../../text/format';
import type { WaitPattern } from './waits';

export const metricGroups = [
  'Point-to-point',
  'Collective',
  'Start and end',
  'One-sided',
  'OpenMP',
  'Threads',
  'Device',
] as const;

export type MetricGroup = (typeof metricGroups)[number];

/** Besides the patterns: parts of them, and time that is lost without one location waiting for another. */
export type WaitMetric =
  | WaitPattern
  | 'lateSenderWrongOrder'
  | 'wrongOrderSameSource'
  | 'wrongOrderOtherSource'
  | 'barrierCompletion'
  | 'nxnCompletion'
  | 'initCompletion'
  | 'earlyFence'
  | 'lateComplete'
  | 'ompFork'
  | 'ompJoin'
  | 'idleThreads'
  | 'limitedParallelism';

export interface MetricDescription {
  label: string;
  group: MetricGroup;
  explanation: string;
  /** The metric whose value includes this one's. */
  partOf?: WaitMetric;
}

const inGroup =
  (group: MetricGroup) =>
  (label: string, explanation: string, partOf?: WaitMetric): MetricDescription => ({
    label,
    group,
    explanation,
    partOf,
  });

const [message, collective, startAndEnd, oneSided, openMp, threads, device] = metricGroups.map(inGroup);

/** In the order in which they are shown. */
export const waitMetrics: Record<WaitMetric, MetricDescription> = {
  lateSender: message('Late Sender', 'A receive waited for a message that had not been sent yet.'),
  lateSenderWrongOrder: message(
    'Wrong order',
    'An older message was already under way, but was received later.',
    'lateSender',
  ),
  wrongOrderSameSource: message(
    'From the same rank',
    'The older message came from the rank that was waited for.',
    'lateSenderWrongOrder',
  ),
  wrongOrderOtherSource: message(
    'From another rank',
    'The older message came from another rank.',
    'lateSenderWrongOrder',
  ),
  lateReceiver: message('Late Receiver', 'A send could not finish until its receive was posted.'),
  lateReceiverInSendrecv: message(
    'Late Receiver in Sendrecv',
    'A Sendrecv could not finish its send until the receive for it was posted.',
  ),
  pollingForSender: message('Polling for Sender', 'A loop of Test or Iprobe ran until a message was sent.'),
  pollingForReceiver: message('Polling for Receiver', 'A loop of Test ran until the receive for its send was posted.'),

  waitAtBarrier: collective('Wait at Barrier', 'A rank waited for the last one to reach the barrier.'),
  barrierCompletion: collective('Barrier Completion', 'A rank was still in the barrier after the first had left it.'),
  waitAtNxN: collective('Wait at N×N', 'A rank waited for the last one to reach an Allreduce, Allgather or Alltoall.'),
  nxnCompletion: collective('N×N Completion', 'A rank was still in such a collective after the first had left it.'),
  lateBroadcast: collective('Late Broadcast', 'A rank waited for the root to reach a Bcast or Scatter.'),
  earlyReduce: collective('Early Reduce', 'The root of a Reduce or Gather waited for the last sender.'),
  earlyScan: collective('Early Scan', 'A rank waited for the lower ranks to reach a Scan.'),
  waitAtAlltoallv: collective('Wait at Alltoallv', 'A rank waited for another to reach an Alltoallv or Alltoallw.'),
  waitForNeighbours: collective(
    'Late Neighbour',
    'A rank waited for a neighbour in a neighbourhood collective, or in a Sendrecv whose messages are not recorded.',
  ),
  waitAtShmemCollective: collective(
    'Wait at SHMEM Collective',
    'A rank waited for another to reach a SHMEM collective.',
  ),
  lateMember: collective(
    'Late Member',
    'A rank stayed in a collective until another had entered it, as a sender in a large Gather waits for the root.',
  ),
  pollingForCollective: collective('Polling for Collective', 'A loop of Test ran until a rank began the collective.'),

  initCompletion: startAndEnd('Init Completion', 'A rank was still in MPI_Init after the first had left it.'),
  waitAtFinalize: startAndEnd('Wait at Finalize', 'A rank waited for the last one to reach MPI_Finalize.'),

  waitAtFence: oneSided('Wait at Fence', 'A rank waited for the last one to reach the fence.'),
  earlyFence: oneSided(
    'Early Fence',
    'A rank waited in a fence while other ranks still accessed its window.',
    'waitAtFence',
  ),
  waitAtWindowCreate: oneSided('Wait at Create', 'A rank waited for the last one to create the window.'),
  waitAtWindowFree: oneSided('Wait at Free', 'A rank waited for the last one to free the window.'),
  latePost: oneSided('Late Post', 'An origin waited for its target to expose the window.'),
  earlyWait: oneSided('Early Wait', 'A target waited for its origins to complete their access.'),
  lateComplete: oneSided(
    'Late Complete',
    'The origin had made its last access, but had not yet called MPI_Win_complete.',
    'earlyWait',
  ),
  windowLockContention: oneSided('Window Lock Contention', 'A rank waited for another to unlock the window.'),
  latePut: oneSided('Late Put', 'A rank waited in shmem_wait_until for another to write to its memory.'),

  ompExplicitBarrier: openMp('Wait at Explicit Barrier', 'A thread waited in a barrier, with no task to run.'),
  ompImplicitBarrier: openMp(
    'Wait at Implicit Barrier',
    'A thread waited at the end of a construct, with no task to run.',
  ),
  ompCriticalContention: openMp('Critical Contention', 'A thread waited for another to leave a critical section.'),
  ompLockContention: openMp('Lock Contention', 'A thread waited for another to release an OpenMP lock.'),
  ompTaskWait: openMp('Wait at Taskwait', 'A thread waited for tasks that other threads were running.'),
  ompTaskGroup: openMp('Wait at Taskgroup', 'A thread waited at the end of a taskgroup for tasks on other threads.'),
  ompOrdered: openMp('Wait at Ordered', 'A thread waited for the iteration before its own to pass an ordered block.'),
  ompFork: openMp('Fork', 'The time from the fork until a thread entered the parallel region.'),
  ompJoin: openMp('Join', 'The time from a thread leaving the parallel region until the join.'),
  idleThreads: openMp('Idle Threads', 'Worker threads were idle while their master thread ran alone.'),
  limitedParallelism: openMp(
    'Limited Parallelism',
    'A parallel region ran without some of the threads.',
    'idleThreads',
  ),

  threadJoin: threads('Wait at Join', 'A thread waited for another to end.'),
  threadLockContention: threads('Mutex Contention', 'A thread waited for another to release a mutex.'),

  waitForDevice: device('Wait for Device', 'The host waited for a kernel or a copy on the device.'),
};

/** A metric's explanation, and whether the rank that was waited for is only inferred. */
export function explainMetric(metric: WaitMetric, seconds: number, inferredSeconds = 0): string {
  const { explanation } = waitMetrics[metric];
  if (inferredSeconds === 0) return explanation;
  const part = inferredSeconds < seconds ? ` for ${formatShare(inferredSeconds / seconds)} of this time` : '';
  return `${explanation} The partner is inferred${part}.`;
}

export const metricNames = Object.keys(waitMetrics) as WaitMetric[];

/** The index in `metricNames` of each. */
export const Metric = Object.fromEntries(metricNames.map((name, index) => [name, index])) as Record<WaitMetric, number>;
