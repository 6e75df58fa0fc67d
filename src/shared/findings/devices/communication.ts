import { markPaths, pathsWithRole } from '../../analysis/matching/call-roles';
import { isInCollective } from '../../analysis/waits/waits';
import { maxBy, minOf, sumOf } from '../../base/lists';
import { formatBytes, formatRoughShare } from '../../text/format';
import { NONE, type Rank } from '../../trace/definitions';
import { heaviest } from '../evidence/named-code';
import type { Proposal } from '../experiments/proposal';
import { type DeviceRun, markedIn } from './device-run';

/** The ticks in which a rank did nothing but communicate, or wait for others in doing so. */
export function communicationOfRank(run: DeviceRun, rank: Rank): number {
  const { locations } = run.context.input.trace.definitions;
  const own = run.devices.filter(({ location }) => locations[location].rank === rank);
  if (own.length === 0) return run.hosts[rank].communication.total;
  return run.ticks(sumOf(own, (device) => device.exposedCommunication + device.idleReasons.otherRank) / own.length);
}

/** By call path: the ticks of the calls at marked paths. */
function ticksOfCalls({ context }: DeviceRun, marks: Uint8Array): Float64Array {
  const { length, path, enter, leave } = context.input.communication.calls;
  const ticks = new Float64Array(marks.length);
  for (let call = 0; call < length; call++)
    if (marks[path.get(call)]) ticks[path.get(call)] += leave.get(call) - enter.get(call);
  return ticks;
}

function exposedCommunication(run: DeviceRun): Proposal[] {
  const { context, devices } = run;
  const { trace, counts, deviceTime, health } = context.input;
  const communicates = markPaths(trace, ({ paradigm }) => paradigm === 'ccl');
  if (!communicates.includes(1)) return [];
  // The rank that waits least shows best what the communication itself takes.
  const exposed = minOf(run.ranks.map((rank) => communicationOfRank(run, rank)));
  if (!run.isNotable(exposed)) return [];
  const path = heaviest(ticksOfCalls(run, communicates));
  const mayWait =
    counts.unmatchedCollectives + counts.silentFunctions.length > 0 ||
    health.issues.some(({ kind }) => kind === 'missingRank' || kind === 'unpairedKernel');
  const [bandwidth] = deviceTime.bandwidths;
  const who = run.ranks.length > 1 ? 'Even the rank that waits least' : devices.length > 0 ? run.theDevice : 'The rank';
  return [
    {
      kind: 'exposedCommunication',
      title: 'Communication is not hidden behind computation',
      message: [
        `${who} does nothing but communicate for ${run.ofRun(exposed)}. The longest part is ${context.name(trace.callTree.region[path])}.`,
        bandwidth?.busBandwidth &&
          `The bus bandwidth of ${bandwidth.operation} is ${bandwidth.includesWaiting ? 'at least ' : ''}${formatBytes(bandwidth.busBandwidth)}/s.`,
        mayWait && 'The trace lacks some of the partners, so this may be waiting for a slower rank.',
      ]
        .filter(Boolean)
        .join(' '),
      advice: `${mayWait ? 'Record all ranks to tell the two apart. If it is transfer, overlap' : 'Overlap'} it with computation, send fewer bytes or less often, and compare the bandwidth with what the links can carry.`,
      subject: context.subjectAt(path),
      evidence: run.worstStep((split) => split.exposedCommunication),
      fix: {
        change: 'If transfers took no time',
        scenario: { scale: [{ region: { paths: markedIn(communicates) }, factor: 0 }] },
        estimate: exposed,
        isUpperBound: true,
      },
      causes: ['communication'],
    },
  ];
}

function exposedCopies(run: DeviceRun): Proposal[] {
  const { context, mean } = run;
  if (!run.isNotableOnAny(({ exposedCopy }) => exposedCopy)) return [];
  const { trace, deviceWork } = context.input;
  const copies = pathsWithRole(trace, 'transfer');
  const onDevice = new Uint8Array(copies.length);
  for (const path of deviceWork.activities.path) if (path !== NONE) onDevice[path] = copies[path];
  // Some tracers record a copy as no call of the device, so that a replay cannot shorten it.
  const areCalls = onDevice.includes(1);
  const path = heaviest(ticksOfCalls(run, areCalls ? onDevice : copies));
  const name = context.name(trace.callTree.region[path]);
  return [
    {
      kind: 'exposedCopies',
      title: 'Copies are not hidden behind computation',
      message: `${run.theDevice} does nothing but copy for ${run.ofRun(mean.exposedCopy)}.${run.isNamed(path) ? ` The longest part is ${name}.` : ''}`,
      advice: `${name.includes('Pageable') ? 'Use pinned memory. ' : ''}Keep data on the GPU, or copy on another stream while kernels run.`,
      subject: context.subjectAt(path),
      evidence: run.worstStep(({ exposedCopy }) => exposedCopy),
      fix: {
        change: 'If copies took no time',
        scenario: areCalls ? { scale: [{ region: { paths: markedIn(copies) }, factor: 0 }] } : undefined,
        estimate: mean.exposedCopy,
        isUpperBound: true,
      },
    },
  ];
}

/** What is left of the waiting in collectives once no rank is slow throughout. */
function varyingLateness(run: DeviceRun): Proposal[] {
  const { context } = run;
  const { trace, waits } = context.input;
  if (run.isHybrid || context.input.iterations.count < 2) return [];
  const { locations } = trace.definitions;
  const caused = new Float64Array(run.ranks.length);
  let [longest, most] = [NONE, 0];
  for (let wait = 0; wait < waits.length; wait++) {
    if (!isInCollective[waits.pattern.get(wait)] || waits.causeLocation.get(wait) === NONE) continue;
    const ticks = waits.end.get(wait) - waits.start.get(wait);
    caused[locations[waits.causeLocation.get(wait)].rank] += ticks;
    if (ticks > most) [longest, most] = [wait, ticks];
  }
  const waited = sumOf(caused) / run.ranks.length;
  if (!run.isNotable(waited)) return [];
  const latest = maxBy(run.ranks, (rank) => caused[rank]);
  const varies = pathsWithRole(trace, 'kernel', 'operator').map((mark, path) => mark | run.isInput[path]);
  return [
    {
      kind: 'lateRanks',
      title: 'The work of a step varies, so ranks wait for each other',
      message: `The average rank waits for ${run.ofRun(waited)} in collectives. The largest share of that, ${formatRoughShare(caused[latest] / sumOf(caused))}, is for ${context.ranks([latest])}.`,
      advice:
        'Give all ranks batches of equal cost in each step, and keep other processes and garbage collection from interrupting single ranks.',
      evidence: context.evidenceOfWait(longest),
      fix: {
        change: 'If kernels, operators and loading always took their mean time',
        scenario: { removeNoise: { paths: markedIn(varies) } },
        estimate: 0,
      },
      isLastResort: true,
    },
  ];
}

export const communicationProposals = (run: DeviceRun): Proposal[] => [
  ...exposedCommunication(run),
  ...exposedCopies(run),
  ...varyingLateness(run),
];
