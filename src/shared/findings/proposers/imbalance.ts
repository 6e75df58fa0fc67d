import { pathsUnder } from '../../analysis/matching/call-roles';
import { groupBy, maxOf, sumOf } from '../../base/lists';
import type { Levelling } from '../../simulation/replay/scenario';
import { formatCount, formatNumber } from '../../text/format';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex } from '../../trace/definitions';
import { capitalised, numbered } from '../context';
import { rolesOf } from '../evidence/roles';
import { type UnevenCode, unevenCode } from '../evidence/uneven-code';
import type { Shape } from '../evidence/unevenness';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { amplifierProposals } from './barriers';
import { effectOf, nameOfCode, namesInSource } from './uneven-words';

/** A member with less than this share of the busiest one's time has no real part in the code. */
const NO_PART = 0.05;
/** Code is serial if one member runs it, or one of each so many, as the roots of groups do. */
const LEAST_GROUP = 4;
/** Code in which the same members are slow, to this correlation, has the same cause. */
const SAME_MEMBERS = 0.9;
/** Noise cannot be removed at will, so a change to the program that gains half as much comes first. */
const PREFERENCE_OF_NOISE = 0.5;

type Pattern = 'serial' | Exclude<Shape, 'recurring'>;

const runnersOf = ({ totals }: UnevenCode) =>
  [...totals.keys()].filter((member) => totals[member] > NO_PART * maxOf(totals));

function patternsOf(code: UnevenCode): Pattern[] {
  const runners = runnersOf(code).length;
  const patterns = code.shapes.map((shape) => (shape === 'recurring' ? 'steady' : shape));
  return runners === 1 || (patterns.includes('steady') && runners * LEAST_GROUP <= code.pool.length)
    ? ['serial']
    : patterns;
}

function correlation(one: Float64Array, other: Float64Array): number {
  const [a, b] = [one, other].map((values) => values.map((value) => value - sumOf(values) / values.length));
  const product = (x: Float64Array, y: Float64Array) => sumOf(x, (value, index) => value * y[index]);
  return product(a, b) / Math.sqrt(product(a, a) * product(b, b));
}

/** The pieces of code that have one cause, the most uneven one first. */
function byCause(all: UnevenCode[]): { pattern: Pattern; codes: UnevenCode[] }[] {
  const causes: { pattern: Pattern; codes: UnevenCode[] }[] = [];
  for (const code of [...all].sort((a, b) => b.weight - a.weight)) {
    for (const pattern of patternsOf(code)) {
      const belongsTo = (first: UnevenCode) =>
        pattern === 'noise' ||
        pattern === 'moving' ||
        pattern === 'mixed' ||
        (correlation(first.totals, code.totals) >= SAME_MEMBERS &&
          (pattern === 'steady' || first.endingAt[0] === code.endingAt[0]));
      const cause = causes.find((other) => other.pattern === pattern && belongsTo(other.codes[0]));
      if (cause) cause.codes.push(code);
      else causes.push({ pattern, codes: [code] });
    }
  }
  return causes;
}

/** Those who could share serial code: the members that enter the nearest caller which more than its runners enter. */
function sharersOf(part: Part, code: UnevenCode): LocationIndex[] {
  const { shared, trace } = part.workload;
  for (let path = code.main; path !== ROOT; path = trace.callTree.parent[path]) {
    const entering = code.pool.filter((location) =>
      part.workload.track(location).path.some((own) => shared[own] === shared[path]),
    );
    if (entering.length > runnersOf(code).length) return entering;
  }
  return code.pool;
}

/** What the pools are made of. `poolsOf` gives all the pools in which a fix is made, from one that shows the fault. */
interface Members {
  noun: 'rank' | 'thread';
  poolsOf(pool: LocationIndex[]): LocationIndex[][];
  name(locations: LocationIndex[]): string;
  ranksOf(locations: LocationIndex[] | null): number[] | null;
}

function proposalOf({ context }: Lab, part: Part, members: Members, pattern: Pattern, codes: UnevenCode[]): Proposal {
  const [first] = codes;
  const { noun } = members;
  const pool = pattern === 'serial' ? sharersOf(part, first) : first.pool;
  const level = (differences: (code: UnevenCode) => Levelling['differences']) => ({
    level: codes.map((code) => ({
      code: { paths: code.paths },
      pools: members.poolsOf(pool),
      endingAt: code.isSplit && pool.length === code.pool.length ? code.endingAt : undefined,
      differences: differences(code),
    })),
  });
  const totals = first.totals.map((_, member) => part.weight * sumOf(codes, (code) => code.totals[member]));
  const [most, mean] = [maxOf(totals), sumOf(totals) / totals.length];
  const slow = (pattern === 'serial' ? runnersOf(first) : first.slow).map((member) => first.pool[member]);
  const [who, isOne] = [members.name(slow), slow.length === 1];
  const name = nameOfCode(context, first);
  const place = namesInSource(codes.map((code) => nameOfCode(context, code, true)));
  const { evidence, waiting } = effectOf(context, part, first);
  const keys = codes.map(
    ({ main, isSplit, endingAt }) => `${noun}s in ${main}${isSplit ? ` up to ${endingAt[0]}` : ''}`,
  );
  const lateness = `In each of ${formatCount(Math.round(first.rounds * part.weight), 'round')}, the last ${noun} takes on average ${context.time(first.weight / first.rounds)} longer than the mean.`;
  const placed = {
    evidence,
    causes: [...keys, `work of ${first.main}`].slice(0, pattern === 'serial' ? undefined : -1),
    subject: context.subjectAt(first.main, members.ranksOf(slow)),
  };
  const everywhere = { ...placed, subject: context.subjectAt(first.main, members.ranksOf(null)) };

  if (pattern === 'serial')
    return {
      ...placed,
      kind: noun === 'rank' ? 'serialWork' : 'serialCode',
      title: `Serial work in ${name} on ${who}`,
      message: `Only ${who} ${isOne ? 'runs' : 'run'} ${place}, for ${context.time(most)}.${waiting}`,
      advice: `Let each ${noun} do its own part of this work, or do it while the others compute.`,
      fix: { change: `With this work shared among ${formatCount(pool.length, noun)}`, scenario: level(() => 'all') },
    };
  if (pattern === 'steady')
    return {
      ...placed,
      kind: 'imbalance',
      title: `${noun === 'rank' ? 'Load' : 'Thread'} imbalance in ${name}`,
      message: `${capitalised(who)} ${isOne ? 'spends' : 'spend up to'} ${context.time(most)} in ${place}, ${formatNumber(most / mean)} times the mean of ${context.time(mean)}.${waiting}`,
      advice:
        noun === 'rank'
          ? `Move some of this work from ${who} to the other ranks.`
          : 'Give the threads equal shares. For an OpenMP loop, try schedule(dynamic) or a small chunk size.',
      subject: { ...placed.subject, excess: context.input.trace.seconds(most - mean) },
      fix: {
        change: 'With this work spread evenly',
        scenario: level((code) => (code.shapes.includes('recurring') ? 'all' : 'steady')),
      },
    };
  if (pattern === 'mixed')
    return {
      ...everywhere,
      kind: 'imbalance',
      title: `Uneven work in ${name}`,
      message: `The ${noun}s take different times in ${place}, and it is not always the same one that is last. ${lateness}${waiting}`,
      advice: 'Spread the work evenly between each two synchronisations. Equal totals are not enough.',
      fix: { change: 'With this work spread evenly in every round', scenario: level(() => 'all') },
    };
  if (pattern === 'moving')
    return {
      ...everywhere,
      kind: 'movingLoad',
      title: `The load in ${name} moves between ${noun}s`,
      message: `The ${noun} that is last in ${place} changes during the run, and not at random. ${lateness}${waiting}`,
      advice:
        noun === 'rank'
          ? 'Rebalance while the program runs, or give each rank many small pieces from all over the domain. One fixed repartition will not do.'
          : 'Hand out the work while the program runs. For an OpenMP loop, try schedule(dynamic).',
      fix: { change: 'With this work spread evenly in every round', scenario: level(() => 'all') },
    };
  return {
    ...everywhere,
    kind: 'noise',
    title: `Fluctuating time in ${name}`,
    message: `The time in ${place} varies at random, on every ${noun}. ${lateness}${waiting}`,
    advice: `If the work itself does not vary, this is noise from the machine: pin each ${noun} to a core of its own, and leave a core to the system.`,
    causes: ['noise'],
    preference: PREFERENCE_OF_NOISE,
    fix: { change: `If no ${noun} ever took longer than usual`, scenario: level(() => 'spikes'), isUpperBound: true },
  };
}

export function rankImbalanceProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { workload, mainThreads } = part;
  const least = lab.notableIn(part);
  const members: Members = {
    noun: 'rank',
    poolsOf: (pool) => workload.poolsAcross(pool.map(part.rankOf)),
    name: (locations) => context.ranks(locations.map(part.rankOf)),
    ranksOf: (locations) => locations?.map(part.rankOf) ?? null,
  };
  const roles = rolesOf(part, mainThreads);
  const causesIn = (pool: LocationIndex[]) => byCause(unevenCode(part, pool, workload.isWork, least));
  const causes = roles.filter(({ length }) => length > 1).flatMap(causesIn);
  // A rank with a job of its own can only share it with the ranks of other jobs.
  const loners = roles.filter(({ length }) => length === 1).flat();
  const isOfLoner = (code: UnevenCode) => loners.includes(mainThreads[runnersOf(code)[0]]);
  if (loners.length > 0 && mainThreads.length > 1)
    causes.push(...causesIn(mainThreads).filter(({ pattern, codes }) => pattern === 'serial' && isOfLoner(codes[0])));
  // Where the synchronisations are unknown, so are the rounds that count.
  const proposals = causes
    .filter(({ pattern }) => !lab.doubt || pattern === 'serial' || pattern === 'steady')
    .map(({ pattern, codes }) => proposalOf(lab, part, members, pattern, codes));
  return [
    ...proposals,
    ...proposals.filter(({ kind }) => kind === 'noise').flatMap((noise) => amplifierProposals(lab, part, noise)),
  ];
}

export function threadImbalanceProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { trace, isWork, isInParallelRegion } = part.workload;
  const { processes, locations } = trace.definitions;
  const least = lab.notableIn(part);
  // Tasks have rules of their own.
  const withTasks = new Set(
    context.input.tasks.regions.flatMap(({ name, problems }) => (problems.length > 0 ? name : [])),
  );
  const hasTasks = pathsUnder(
    trace,
    ({ name, role }) => withTasks.has(name) || (withTasks.size > 0 && role === 'task'),
  );
  const isInTeam = isWork.map((is, path) => is & isInParallelRegion[path] & (1 - hasTasks[path]));
  const found = processes.flatMap((_, rank) => {
    const team = part.workload.teamOf(rank);
    const pools = team.length > 0 ? [team] : rolesOf(part, part.workload.threadsOf(rank).slice(1));
    return pools
      .filter(({ length }) => length > 1)
      .flatMap((pool) => byCause(unevenCode(part, pool, team.length > 0 ? isInTeam : isWork, least)));
  });
  return groupBy(found, ({ pattern, codes }) => `${pattern} ${codes[0].main}`).map((same) => {
    const pools = [...new Set(same.map(({ codes }) => codes[0].pool))];
    const ranks = [...new Set(pools.map(([location]) => part.rankOf(location)))];
    const isEverywhere = ranks.length === processes.length;
    const { pattern, codes } = same.reduce((a, b) => (b.codes[0].weight > a.codes[0].weight ? b : a));
    const numberOf = (location: LocationIndex) => location - processes[locations[location].rank].firstLocation;
    const agree = same.every((other) => other.codes[0].slow.join() === codes[0].slow.join());
    const owner = (location: LocationIndex) =>
      processes.length === 1
        ? ''
        : ` of ${agree && isEverywhere ? 'every rank' : context.ranks(agree ? ranks : [part.rankOf(location)])}`;
    const members: Members = {
      noun: 'thread',
      poolsOf: () => pools,
      name: (some) => numbered('thread', some.map(numberOf)) + owner(some[0]),
      ranksOf: () => (isEverywhere ? null : ranks),
    };
    return proposalOf(lab, part, members, pattern, codes);
  });
}
