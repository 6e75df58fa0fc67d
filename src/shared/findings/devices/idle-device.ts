import { KernelRollUp } from '../../analysis/device-time/kernel-time';
import { HostWaitReason } from '../../analysis/devices/host-waits';
import { pathsWithRole } from '../../analysis/matching/call-roles';
import { maxOf, sumOf } from '../../base/lists';
import { formatCount, formatSeconds } from '../../text/format';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import { NONE } from '../../trace/definitions';
import { heaviest } from '../evidence/named-code';
import type { Proposal } from '../experiments/proposal';
import { type DeviceRun, markedIn } from './device-run';
import { hostCodeProposals } from './host-code';

/** `inLongGaps` are the call paths that have a finding of their own. */
function launchProposals(run: DeviceRun, inLongGaps: PathIndex[]): Proposal[] {
  const { context, mean, devices } = run;
  if (!run.isNotableOnAny(({ idleReasons }) => idleReasons.launching)) return [];
  const isLaunching = run.isHostWork.slice();
  for (const path of inLongGaps) isLaunching[path] = 0;
  const { kernels } = context.input.deviceTime.kernelTime;
  const count = sumOf(kernels, (kernel) => kernel.kernels);
  if (count === 0) return [];
  const length = formatSeconds(sumOf(kernels, ({ seconds }) => seconds) / count);
  const tracesPython = context.input.trace.definitions.regions.some(({ name }) => /\.py\(\d+\): /.test(name));
  return [
    {
      kind: 'launches',
      title: 'The host launches kernels more slowly than the GPU runs them',
      message: `${run.theDevice} is idle for ${run.ofRun(mean.idleReasons.launching)} in short gaps between its ${formatCount(Math.round(count / devices.length), 'kernel')}, which take ${length} on average. Recording ${tracesPython ? 'Python calls slows the host a lot' : 'slows the host too'}, so the gaps are shorter without the profiler.`,
      advice:
        'Launch fewer and larger kernels: capture the step in a CUDA or HIP graph, fuse kernels (in PyTorch with torch.compile), or use larger batches.',
      evidence: run.worstStep(({ idleReasons }) => idleReasons.launching),
      fix: {
        change: 'If operators and launches took no time on the host',
        scenario: { scale: [{ region: { paths: markedIn(isLaunching) }, factor: 0, on: 'host' }] },
        estimate: mean.idleReasons.launching,
        isUpperBound: true,
      },
    },
  ];
}

function syncProposals(run: DeviceRun): Proposal[] {
  const { context, mean } = run;
  if (!run.isNotableOnAny(({ idleReasons }) => idleReasons.hostSync)) return [];
  const {
    trace,
    communication: { calls },
    deviceWork: { hostWaits, activities },
  } = context.input;
  const isCopy = pathsWithRole(trace, 'transfer');
  const blocks = new Uint8Array(trace.callTree.length);
  /** By call path: how often it emptied the device's queue. Each time leaves a gap, however long the wait was. */
  const counts = new Float64Array(blocks.length);
  for (let row = 0, counted = NONE; row < hostWaits.length; row++) {
    const call = hostWaits.call[row];
    // With MPI, a blocking copy usually fetches what is sent next.
    const isNeeded = run.isHybrid && isCopy[calls.path.get(call)];
    if (hostWaits.reason[row] === HostWaitReason.fullQueue || isNeeded) continue;
    blocks[calls.path.get(call)] = 1;
    if (call === counted || activities.end[hostWaits.awaited[row]] <= calls.enter.get(call)) continue;
    counts[calls.path.get(call)]++;
    counted = call;
  }
  const path = heaviest(counts);
  if (counts[path] === 0) return [];
  // The operator that a user wrote is the outermost: aten::item calls others, which then synchronise.
  const rollUp = new KernelRollUp(trace, activities);
  let caller = path;
  for (let above = path; above !== ROOT; above = trace.callTree.parent[above])
    if (trace.definitions.regions[trace.callTree.region[above]].name.startsWith('aten::')) caller = above;
  const callerRegion = caller === path ? rollUp.operatorOf(path) : trace.callTree.region[caller];
  const call = context.name(trace.callTree.region[path]);
  const where =
    callerRegion === NONE || (caller === path && !run.isNamed(trace.callTree.parent[path]))
      ? call
      : `${call} inside ${context.nameInSource(callerRegion)}`;
  const times = formatCount(Math.round(sumOf(counts) / run.ranks.length), 'time');
  return [
    {
      kind: 'hostSync',
      title: 'Syncs leave the GPU idle',
      message: `${run.ranks.length > 1 ? 'The average host' : 'The host'} waits for the GPU ${times}, most often in ${where}, and launches nothing meanwhile. ${run.theDevice} is then idle for ${run.ofRun(mean.idleReasons.hostSync)} until new work arrives.`,
      advice:
        'Remove the syncs whose result the host does not need at once. Keep values on the GPU and read them later or less often, and copy through pinned memory without blocking.',
      subject: context.subjectAt(caller),
      evidence: run.worstStep(({ idleReasons }) => idleReasons.hostSync),
      fix: {
        change: 'Without these syncs',
        scenario: { skipWaits: [{ paths: markedIn(blocks) }] },
        estimate: mean.idleReasons.hostSync,
        isUpperBound: true,
      },
    },
  ];
}

function unexplainedIdling(run: DeviceRun): Proposal[] {
  const { unknown } = run.mean.idleReasons;
  // A few slow starts are usual, and there is no advice to give.
  if (!run.isNotable(unknown / 3)) return [];
  const hasHost = run.context.input.deviceWork.activities.launchThread.some((thread) => thread !== NONE);
  const explained = run.mean.idle - unknown;
  const isPart = run.isNotable(explained);
  return [
    {
      kind: 'idleDevice',
      title: isPart
        ? 'Some idle time of the GPU has no cause in the trace'
        : 'The trace does not show why the GPU is idle',
      message: `${run.theDevice} runs nothing that was recorded for ${run.ofRun(unknown)}, ${hasHost ? 'although its next kernel had been launched' : 'and the trace holds no launches'}.${isPart ? ` The trace does explain the other ${run.context.time(explained)} in which it is idle.` : ''}`,
      advice: hasHost
        ? 'The profiler may have missed kernels, as some versions do inside graphs. Or another process uses the same GPU.'
        : undefined,
      cost: (unknown * run.context.capacity) / run.context.runtime,
      evidence: run.worstStep(({ idleReasons }) => idleReasons.unknown),
      fix: null,
    },
  ];
}

/**
 * Why the host leaves the device idle. A faster host makes up for any of these causes, so each proposal competes by the
 * idle time that it explains, and not by its gain alone.
 */
export function idleDeviceProposals(run: DeviceRun, hostWork: Float64Array, input: Proposal[]): Proposal[] {
  if (run.devices.length === 0) return input;
  const hostCode = hostCodeProposals(run, hostWork);
  const proposals = [...input, ...hostCode.proposals, ...launchProposals(run, hostCode.paths), ...syncProposals(run)];
  // Without a sync before it, the host's code would run beside the kernels. So where the code has a name, the two are one loss.
  const afterSyncs = run.mean.idleReasons.hostSync;
  const explained = proposals.map(({ kind, subject, fix }) =>
    Math.max(1, (fix?.estimate ?? 0) - (kind === 'hostCode' && !subject ? afterSyncs : 0)),
  );
  const followsSyncs = hostCode.proposals.some(({ subject, fix }) => subject && 2 * (fix?.estimate ?? 0) > afterSyncs);
  const most = maxOf(explained, 1);
  return [
    ...proposals.map((proposal, index) => ({
      ...proposal,
      preference: explained[index] / most,
      isDistinct: !(followsSyncs && proposal.kind === 'hostSync'),
    })),
    ...unexplainedIdling(run),
  ];
}
