import { boundariesOf } from '../../analysis/iterations/iterations-layer';
import { pathsWithRole } from '../../analysis/matching/call-roles';
import { maxOf, sumOf } from '../../base/lists';
import { formatNumber } from '../../text/format';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import type { Rank } from '../../trace/definitions';
import { numbered } from '../../trace/rank-numbers';
import { heaviest, namedCode } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Proposal } from '../experiments/proposal';
import { capitalised } from '../words';
import { communicationOfRank } from './communication';
import type { DeviceRun } from './device-run';
import { inputPathOf } from './input';
import { deviceWorkOf } from './rank-work';
import { slowStepsOf, type Work } from './slow-steps';

/** Ranks that run the same code differ by less than this factor. */
const LEAST_SLOWDOWN = 1.05;
/** A rank is one of the slow ones if it has this share of the slowest one's excess. */
const LEAST_SHARE_OF_WORST = 0.5;
/** A GPU is slower throughout if the kernels with this share of its time have at least half of its slowdown. */
const THROUGHOUT = 0.9;
/** Fewer kernels, of at least `LEAST_KERNEL_SHARE` of the time each, cannot tell a slow GPU from more work. */
const LEAST_KERNELS = 2;
const LEAST_KERNEL_SHARE = 0.04;

/** Making some code free on all ranks gains at least as much as curing the slow ones, but says less. */
const PREFERENCE = 2;

/** Some ranks against a typical one, in one kind of work. Times are ticks, and means over the slow ranks. */
interface Slowness {
  ranks: Rank[];
  /** Both by call path. */
  own: Float64Array;
  usual: Float64Array;
}

/** The typical rank is the lower of the two middle ones, so that half of the ranks can be slow. */
function slownessIn(run: DeviceRun, workByRank: Float64Array[], counts: Uint8Array): Slowness | null {
  const { iterations } = run.context.input;
  // Recordings may hold different numbers of steps.
  const stepsOf = (rank: Rank) => boundariesOf(iterations, rank).length - 1;
  const work = workByRank.map((own, rank) => {
    const factor = stepsOf(rank) > 0 ? iterations.count / stepsOf(rank) : 1;
    return own.map((ticks, path) => Math.max(0, ticks) * counts[path] * factor);
  });
  const totals = work.map((own) => sumOf(own));
  const working = run.ranks.filter((rank) => totals[rank] > 0).sort((one, other) => totals[one] - totals[other]);
  if (working.length < 2) return null;
  const typical = working[(working.length - 1) >> 1];
  const worst = maxOf(totals) - totals[typical];
  if (!run.isNotable(worst) || maxOf(totals) < LEAST_SLOWDOWN * totals[typical]) return null;
  const ranks = run.ranks.filter((rank) => totals[rank] - totals[typical] >= LEAST_SHARE_OF_WORST * worst);
  const own = work[typical].map((_, path) => sumOf(ranks, (rank) => work[rank][path]) / ranks.length);
  return { ranks, own, usual: work[typical] };
}

const excessOf = ({ own, usual }: Slowness) => own.map((ticks, path) => Math.max(0, ticks - usual[path]));

function isSlowerThroughout({ own, usual }: Slowness): boolean {
  const total = sumOf(usual);
  const halfway = (1 + sumOf(own) / total) / 2;
  const slower = [...own.keys()].filter((path) => usual[path] > 0 && own[path] >= halfway * usual[path]);
  return (
    sumOf(slower, (path) => usual[path]) >= THROUGHOUT * total &&
    slower.filter((path) => usual[path] >= LEAST_KERNEL_SHARE * total).length >= LEAST_KERNELS
  );
}

interface Words {
  /** What follows the ranks in the title, for one rank and for several. */
  title: [string, string];
  /** What they spend the time on. */
  doing: string;
  path: PathIndex;
  detail?: string;
  advice: string;
}

function inputWords(run: DeviceRun, { own }: Slowness): Words {
  const path = inputPathOf(run, own);
  return {
    title: ['loads its input slowly', 'load their input slowly'],
    doing: `loading input in ${run.context.name(run.context.input.trace.callTree.region[path])}`,
    path,
    advice:
      'Look for larger samples, slower storage or busy cores there. Load in worker processes, so that loading overlaps the step.',
  };
}

/** Names the code that has most of the excess, if any has. */
function mostOfExcess(run: DeviceRun, slowness: Slowness, counts: Uint8Array): { path: PathIndex; detail?: string } {
  const { context } = run;
  const excess = excessOf(slowness);
  const [code] = namedCode(
    context.input.trace.callTree,
    excess,
    sumOf(excess) / 2,
    counts.map((count, path) => (path === ROOT ? 1 : count)),
  );
  if (!code || !run.isNamed(code.main)) return { path: ROOT };
  const name = context.nameInSource(context.input.trace.callTree.region[code.main]);
  return { path: code.main, detail: `Most of the difference is in ${name}.` };
}

const BALANCE_STAGES = 'Move layers from this stage to the others, until all stages take equally long.';

function kernelWords(run: DeviceRun, slowness: Slowness, isPipeline: boolean): Words {
  const words = {
    title: ['computes longer than the others', 'compute longer than the others'] as Words['title'],
    doing: 'in kernels that compute',
  };
  const more = isPipeline ? 'move layers to the other stages' : 'give all ranks batches of equal cost';
  if (isSlowerThroughout(slowness))
    return {
      ...words,
      path: heaviest(excessOf(slowness)),
      detail: 'All of the main kernels take longer.',
      advice: `Check the clock rate and the temperature of that GPU, and whether another process uses it. More work would look the same; in that case ${more}.`,
    };
  return {
    ...words,
    ...mostOfExcess(run, slowness, run.isCompute),
    advice: isPipeline
      ? BALANCE_STAGES
      : 'Give all ranks batches of equal cost, such as equally long sequences, and check that GPU for a lower clock rate.',
  };
}

function hostWords(run: DeviceRun, slowness: Slowness, isPipeline: boolean): Words {
  const hasDevices = run.devices.length > 0;
  return {
    title: hasDevices
      ? ['is slow on the host', 'are slow on the host']
      : ['works longer than the others', 'work longer than the others'],
    doing: hasDevices ? 'working on the host' : 'working',
    ...mostOfExcess(run, slowness, run.isHostWork),
    advice:
      isPipeline && !hasDevices
        ? BALANCE_STAGES
        : 'Look for work that only some ranks do, such as logging or checkpoints, and for cores that are shared with other processes.',
  };
}

function proposalOf(lab: Lab, run: DeviceRun, slowness: Slowness, words: Words, work: Work): Proposal {
  const on = work === 'kernels' ? undefined : ('host' as const);
  const { context } = run;
  const { ranks } = slowness;
  const { processes } = context.input.trace.definitions;
  const [own, usual] = [sumOf(slowness.own), sumOf(slowness.usual)];
  const isOne = ranks.length === 1;
  const { name } = processes[ranks[0]];
  const who = `${context.ranks(ranks)}${isOne && /stage/.test(name) ? ` (${name.toLowerCase()})` : ''}`;
  const excess = excessOf(slowness);
  const paths = [...excess.keys()].filter((path) => excess[path] > 0);
  const factor = 1 - (own - usual) / sumOf(paths, (path) => slowness.own[path]);
  const steps = isOne ? slowStepsOf(run, ranks[0], work, own - usual) : null;
  // Spreading the excess over all steps first lets one factor take it away.
  const removeNoise = steps ? { paths: paths.filter((path) => run.isNamed(path)) } : undefined;
  // The run cannot gain more than the others spend longer in communication.
  const communicating = run.ranks.map((rank) => communicationOfRank(run, rank));
  const waited = maxOf(communicating) - communicating[ranks[0]];
  const onDevices = run.devices.filter(({ location }) =>
    ranks.includes(context.input.trace.definitions.locations[location].rank),
  );
  // A host whose waiting for its GPU is not recorded, as in JAX, would keep a replay as long as the measured run.
  const hidesWaiting =
    !on && context.input.deviceWork.hostWaits.length === 0 && run.hosts.some(({ isTraced }) => isTraced);
  const scenario = { scale: [{ region: { paths }, ranks, factor, on }], ...(removeNoise && { removeNoise }) };
  return {
    kind: 'slowRank',
    title: `${capitalised(who)} ${words.title[isOne ? 0 : 1]}${steps ? ` in ${numbered('step', steps)}` : ''}`,
    message: [
      `${isOne ? 'It spends' : 'They each spend about'} ${context.time(own)} ${words.doing}, ${formatNumber(own / usual)} times the ${context.time(usual)} of a typical rank.`,
      words.detail,
      lab.doubt
        ? 'The others spend more time in communication, probably because they wait.'
        : 'The others have to wait.',
    ]
      .filter(Boolean)
      .join(' '),
    advice: words.advice,
    subject: {
      ...context.subjectAt(words.path, ranks),
      excess: context.input.trace.seconds(own - usual),
      ...(words.path === ROOT && { path: null, regionIndex: null }),
    },
    evidence:
      onDevices.length > 0 && !on
        ? run.worstStep(({ compute }) => compute, onDevices)
        : { panel: 'ranks', location: processes[ranks[0]].firstLocation },
    fix: {
      change: `With ${context.ranks(ranks)} as fast as the others`,
      scenario: hidesWaiting ? undefined : scenario,
      estimate: Math.max(0, Math.min(own - usual, waited)),
    },
    preference: PREFERENCE,
    // Without the partners, the others' waiting looks like communication.
    causes: lab.doubt ? ['communication'] : undefined,
  };
}

/** Ranks that take longer than the typical one in their kernels, in loading input, or in other work on the host. */
export function slowRankProposals(
  lab: Lab,
  run: DeviceRun,
  hostWork: Float64Array[],
): { input: Proposal[]; others: Proposal[] } {
  const { context } = run;
  if (run.ranks.length < 2) return { input: [], others: [] };
  const isPipeline = pathsWithRole(context.input.trace, 'send', 'receive').includes(1) && !run.isHybrid;
  const inKernels = slownessIn(
    run,
    run.ranks.map((rank) => deviceWorkOf(context, rank)),
    run.isCompute,
  );
  const inInput = slownessIn(run, hostWork, run.isInput);
  const onHost = run.isHybrid ? null : slownessIn(run, hostWork, run.isHostWork);
  return {
    input: inInput ? [proposalOf(lab, run, inInput, inputWords(run, inInput), 'input')] : [],
    others: [
      ...(inKernels ? [proposalOf(lab, run, inKernels, kernelWords(run, inKernels, isPipeline), 'kernels')] : []),
      ...(onHost ? [proposalOf(lab, run, onHost, hostWords(run, onHost, isPipeline), 'host')] : []),
    ],
  };
}
