import { maxOf, sumOf } from '../../base/lists';
import { inclusiveByPath } from '../../index/path-totals';
import type { Levelling } from '../../simulation/replay/scenario';
import { formatCount, formatNumber } from '../../text/format';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Rank } from '../../trace/definitions';
import type { Context } from '../context';
import { commonCaller } from '../evidence/named-code';
import { runnersOf, sharersOf, type UnevenCause } from '../evidence/uneven-causes';
import type { UnevenCode } from '../evidence/uneven-code';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import type { Evidence } from '../finding';
import { capitalised, namesOf } from '../words';

/** Noise cannot be removed at will, so a change to the program that gains half as much comes first. */
const PREFERENCE_OF_NOISE = 0.5;

/** A function speaks for several with this share of their unevenness, and so does a caller with this share of its work in them. */
const MOST = 0.6;

/** What the pools are made of. `poolsOf` gives all the pools in which a fix is made, from one that shows the fault. */
export interface Members {
  noun: 'rank' | 'thread';
  poolsOf(pool: LocationIndex[]): LocationIndex[][];
  name(locations: LocationIndex[]): string;
  ranksOf(locations: LocationIndex[] | null): Rank[] | null;
}

/** What to call the code. Where it is no function, it is named by the call that follows it. */
function nameOf(context: Context, { main, isScattered, before: [call] }: UnevenCode, name: string): string {
  const { region } = context.input.trace.callTree;
  if (isScattered && main === ROOT) return 'many functions';
  if (context.isFunction(region[main])) return name;
  return isScattered || call === NONE ? 'the code between calls' : `the code before ${context.name(region[call])}`;
}

/** The function that does little else than call these pieces of code, or ROOT. The program's outermost one says nothing. */
function callerOfAll(context: Context, part: Part, codes: UnevenCode[]): PathIndex {
  const { callTree } = context.input.trace;
  const caller = commonCaller(
    callTree,
    codes.map(({ main }) => main),
  );
  if (callTree.depth[caller] < 2 || !context.isFunction(callTree.region[caller])) return ROOT;
  const work = part.workByPath(codes[0].pool);
  const own = sumOf([...new Set(codes.flatMap(({ paths }) => paths))], (path) => work[path]);
  return own >= MOST * inclusiveByPath(callTree, work)[caller] ? caller : ROOT;
}

/** All the code of a cause, with its places in the source. */
export function placesOf(context: Context, codes: UnevenCode[]): string {
  return namesOf(
    codes.map((code) =>
      nameOf(context, code, `${context.placeInSource(code.main)}${code.isScattered ? ' with what it calls' : ''}`),
    ),
  );
}

/** The worst round, and a sentence on where the others waited during it, which may be empty. */
function effectOf(context: Context, part: Part, { worst, pool }: UnevenCode): { evidence: Evidence; waiting: string } {
  const { callTree, definitions } = context.input.trace;
  if (definitions.isProfile) return { evidence: { panel: 'functions' }, waiting: '' };
  const wait = part.longestWaitDuring(
    worst.range,
    pool.filter((location) => location !== worst.location),
  );
  return {
    evidence: { range: context.interval(worst.range), location: worst.location },
    waiting:
      wait === NONE ? '' : ` The others wait, for instance in ${context.name(callTree.region[part.pathOfWait(wait)])}.`,
  };
}

export function unevenProposal(
  context: Context,
  part: Part,
  members: Members,
  { pattern, codes }: UnevenCause,
): Proposal {
  const [first] = codes;
  const { noun } = members;
  const pool = pattern === 'serial' ? sharersOf(part, first) : first.pool;
  const level = (differences: (code: UnevenCode) => Levelling['differences'], some = codes) => ({
    level: some.map((code) => ({
      code: { paths: code.paths },
      pools: members.poolsOf(pool),
      before: code.isSplit && pool.length === code.pool.length ? code.before : undefined,
      differences: differences(code),
    })),
  });
  const totals = first.totals.map((_, member) => part.weight * sumOf(codes, (code) => code.totals[member]));
  const [most, mean] = [maxOf(totals), sumOf(totals) / totals.length];
  const slow = (pattern === 'serial' ? runnersOf(first) : first.slow).map((member) => first.pool[member]);
  const [who, isOne] = [members.name(slow), slow.length === 1];
  const isSpread =
    codes.some(({ main }) => main !== first.main) && first.weight < MOST * sumOf(codes, ({ weight }) => weight);
  const caller = isSpread && (pattern === 'noise' || pattern === 'serial') ? callerOfAll(context, part, codes) : ROOT;
  const main = caller === ROOT ? first.main : caller;
  const name = main === first.main ? nameOf(context, first, context.place(main)) : context.place(main);
  const place = placesOf(context, codes);
  const { evidence, waiting } = effectOf(context, part, first);
  const keys = codes.map(({ main, isSplit, before }) => `${noun}s in ${main}${isSplit ? ` up to ${before[0]}` : ''}`);
  const lateness = `${codes.length > 1 ? `In ${nameOf(context, first, context.place(first.main))} alone` : 'Each time'}, the last ${noun} takes on average ${context.time(first.weight / first.rounds)} longer than the mean, ${context.time(first.weight * part.weight)} over the run.`;
  const [call] = first.before;
  const placed = {
    point: call === NONE ? undefined : `before ${context.name(context.input.trace.callTree.region[call])}`,
    evidence,
    causes: keys,
    subject: context.subjectAt(main, members.ranksOf(slow)),
  };
  const everywhere = { ...placed, subject: context.subjectAt(main, members.ranksOf(null)) };

  if (pattern === 'serial')
    return {
      ...placed,
      causes: codes.every(({ isSplit }) => isSplit) && codes.length === 1 ? keys : [...keys, `work of ${first.main}`],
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
  if (pattern === 'inTurn')
    return {
      ...everywhere,
      kind: noun === 'rank' ? 'serialWork' : 'serialCode',
      title: `The ${noun}s take turns in ${name}`,
      message: `Only one ${noun} at a time runs ${place}, for ${context.time(sumOf(totals))} together.${waiting}`,
      advice: `Let all ${noun}s do their parts at the same time. If they take turns to write one file, write it in parallel.`,
      fix: { change: `With all ${noun}s doing this work at once`, scenario: level(() => 'all') },
    };
  if (pattern === 'mixed')
    return {
      ...everywhere,
      kind: 'imbalance',
      title: `Uneven work in ${name}`,
      message: `The ${noun}s take different times in ${place}, and it is not always the same one that is last. ${lateness}${waiting}`,
      advice:
        'Spread the work evenly between each two synchronisations, or hand it out while the program runs. Equal totals are not enough.',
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
          ? 'Rebalance while the program runs, or give each rank many small pieces from all over the domain. One fixed repartition will not do. If the work itself does not move, look for a task of the system that runs at fixed times.'
          : 'Hand out the work while the program runs. For an OpenMP loop, try schedule(dynamic).',
      fix: { change: 'With this work spread evenly in every round', scenario: level(() => 'all') },
    };
  const unsplit = codes.filter(({ isSplit }) => !isSplit);
  // What one function takes too long, the next may make up for, so their times are added up first.
  const calmed = codes.filter(({ isSplit }) => isSplit);
  if (unsplit.length > 0) calmed.push({ ...unsplit[0], paths: unsplit.flatMap(({ paths }) => paths) });
  return {
    ...everywhere,
    kind: 'noise',
    title: `Fluctuating time in ${isSpread && caller === ROOT ? 'several functions' : name}`,
    message: `The time in ${place} varies at random, on every ${noun}. ${lateness}${waiting}`,
    advice: `If the work itself does not vary, this is noise from the machine: pin each ${noun} to a core of its own, and leave a core to the system.`,
    causes: ['noise'],
    preference: PREFERENCE_OF_NOISE,
    fix: {
      change: `If no ${noun} ever took longer than usual`,
      scenario: level(() => 'spikes', calmed),
      isUpperBound: true,
    },
  };
}
