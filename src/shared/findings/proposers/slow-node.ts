import { maxOf, minOf, sumOf } from '../../base/lists';
import { median, quantile } from '../../base/statistics';
import { formatCount, formatNumber, formatRoughShare } from '../../text/format';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { heaviest } from '../evidence/named-code';
import { rolesOf } from '../evidence/roles';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { capitalised, namesOf } from '../words';

/** Cores of one kind differ by less than this. */
const LEAST_SLOWDOWN = 1.08;
/** Even cores that two ranks share are not slower than this. Beyond it, more work is the likelier cause. */
const MOST_SLOWDOWN = 2.5;
/** Functions with less of the work are too short to measure a speed. */
const LEAST_SHARE = 0.04;
/** A speed shows only in work that recurs. */
const LEAST_STRETCHES = 10;
/** Speeds are alike if they differ by less than this share of the gap between slow and fast ranks. */
const ALIKE = 0.3;
/** Ranks that send this many times the bytes of all others have more data, not slower cores. */
const MORE_DATA = 1.15;

/** Fewer ranks lie at one distance by chance. */
const LEAST_DEALT = 3;
/** A slowdown comes and goes if following it round by round gains this many times what one factor does. */
const CHANGING = 1.15;

/** The names of the nodes that the slow ranks have to themselves. It is empty if they may share a socket, and else null. */
function ownNodes(part: Part, slow: LocationIndex[], fast: LocationIndex[]): string[] | null {
  const { processes, system } = part.input.trace.definitions;
  const [ofSlow, ofFast] = [slow, fast].map(
    (some) => new Set(some.map((location) => processes[part.rankOf(location)].node)),
  );
  if (!ofSlow.has(NONE) && [...ofSlow].every((node) => !ofFast.has(node)))
    return [...ofSlow].map((node) => system[node].name);
  // The ranks of a socket follow each other. Those that were dealt out in turn lie at one distance.
  const ranks = slow.map(part.rankOf);
  const distance = ranks[1] - ranks[0];
  const isRegular = ranks.slice(1).every((rank, at) => rank - ranks[at] === distance);
  return ranks.length === 1 || (isRegular && (distance === 1 || ranks.length >= LEAST_DEALT)) ? [] : null;
}

function sendsMore(part: Part, slow: LocationIndex[], fast: LocationIndex[]): boolean {
  const { first, bytes } = part.input.communication.sends;
  const largest = (location: LocationIndex) => maxOf(bytes.slice(first[location], first[location + 1]), 0);
  return minOf(slow.map(largest)) > MORE_DATA * maxOf(fast.map(largest));
}

/** Ranks that take longer in every function by one factor, while all the others are alike. */
export function slowNodeProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  return rolesOf(part, part.mainThreads).flatMap((pool): Proposal[] => {
    const stretches = sumOf(part.workOf(pool[0]), (ticks) => Number(ticks > 0));
    if (stretches < LEAST_STRETCHES && !context.input.trace.definitions.isProfile) return [];
    const all = part.workByPath(pool);
    const paths = [...all.keys()].filter((path) => all[path] >= LEAST_SHARE * sumOf(all));
    const times = pool.map((location) => part.workByPath([location]).filter((_, path) => paths.includes(path)));
    const usual = paths.map((_, index) =>
      quantile(
        times.map((own) => own[index]),
        0.25,
      ),
    );
    const common = [...paths.keys()].filter((index) => usual[index] > 0);
    const paces = times.map((own) => common.map((index) => own[index] / usual[index]));
    const speeds = paces.map(median);
    const most = maxOf(speeds);
    if (!(most >= LEAST_SLOWDOWN)) return [];
    const isSlow = (member: number) => speeds[member] > (1 + most) / 2;
    const [slow, fast] = [pool.filter((_, member) => isSlow(member)), pool.filter((_, member) => !isSlow(member))];
    const factor = median(speeds.filter((_, member) => isSlow(member)));
    const isAlike = (pace: number, wanted: number) => Math.abs(pace - wanted) <= ALIKE * (factor - 1);
    const isUniform = paces.every((own, member) =>
      isSlow(member) ? own.every((pace) => isAlike(pace, factor)) : isAlike(speeds[member], 1),
    );
    const nodes = ownNodes(part, slow, fast);
    // In one function alone, more work looks just the same.
    if (
      !isUniform ||
      !nodes ||
      slow.length > fast.length ||
      (common.length < 2 && (nodes.length === 0 || factor > MOST_SLOWDOWN)) ||
      sendsMore(part, slow, fast)
    )
      return [];

    const ranks = slow.map(part.rankOf);
    const who = context.ranks(ranks);
    const [takes, runs, it] = ranks.length === 1 ? ['takes', 'runs', 'it'] : ['take', 'run', 'them'];
    const named = common.map((index) => paths[index]).sort((a, b) => all[b] - all[a]);
    const where =
      common.length > 1
        ? `in every function: ${namesOf(named.map((path) => context.placeInSource(path)))}`
        : 'to compute';
    const node =
      nodes.length === 0
        ? ''
        : ` No other rank runs on ${nodes.length === 1 ? nodes[0] : `these ${formatCount(nodes.length, 'node')}`}.`;
    const pools = part.workload.poolsAcross(pool.map(part.rankOf));
    const spread = lab.gainOf([{ scenario: { level: [{ code: true, pools, differences: 'steady' }] } }]);
    const scaled = { scale: [{ region: true as const, ranks, factor: 1 / factor }] };
    const followed = { level: [{ code: true as const, pools, differences: 'slowness' as const, ranks }] };
    const changes = lab.gainOf([{ scenario: followed }]) > CHANGING * lab.gainOf([{ scenario: scaled }]);
    const instead = lab.doubt ? '' : `, which gains ${formatRoughShare(Math.max(0, spread) / context.runtime)}`;
    return [
      {
        kind: 'slowNode',
        title: `${capitalised(who)} ${runs} slower than the others`,
        message: `${capitalised(who)} ${takes} ${formatNumber(factor)} times as long as the others ${where}.${changes ? ' That is the mean of the run, and at times the difference is larger.' : ''}${node}`,
        advice: `Look for a slow node, a lower clock rate or shared cores, and move ${it} away. More data on ${it} would look the same; in that case spread the data evenly${instead}.`,
        subject: context.subjectAt(heaviest(part.workByPath(slow)), ranks),
        evidence: { panel: 'ranks', location: slow[0] },
        fix: {
          change: `With ${who} as fast as the others`,
          scenario: changes ? followed : scaled,
        },
      },
    ];
  });
}
