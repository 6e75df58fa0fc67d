import { dependencyKinds } from '../../analysis/dependencies/dependencies';
import { patternSet } from '../../analysis/waits/waits';
import { groupBy, maxBy, maxOf, sumOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { formatCount } from '../../text/format';
import { NONE } from '../../trace/definitions';
import { heaviest, namedCode } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { capitalised } from '../words';

/** Work that main threads do outside parallel regions, while their teams idle. */
export function serialCodeProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { trace, isWork, isInParallelRegion } = part.workload;
  // A sample may hold no parallel region, so the teams are those of the whole run.
  const inTeams = context.input.spent.threads.flatMap(({ location, outsideMpiInParallel }) =>
    outsideMpiInParallel > 0 ? location : [],
  );
  const teams = groupBy(inTeams, part.rankOf).filter(({ length }) => length > 1);
  if (teams.length === 0) return [];
  const isSerial = isWork.map((is, path) => is & (1 - isInParallelRegion[path]));
  const work = part.workByPath(teams.map(([main]) => main)).map((ticks) => ticks / teams.length);
  const sizes = groupBy(teams, ({ length }) => length);
  const threads = maxBy(sizes, ({ length }) => length)[0].length;
  return namedCode(trace.callTree, work, lab.notableIn(part), isSerial).map(({ paths, main }) => {
    const ofTeams = teams.map(([own]) => {
      const ticks = part.workByPath([own]);
      return sumOf(paths, (path) => ticks[path]);
    });
    const most = maxOf(ofTeams);
    const busy = teams.flatMap(([own], team) => (ofTeams[team] > most / 2 ? part.rankOf(own) : []));
    const ranks = busy.length < teams.length ? busy : null;
    const owner = teams.length === 1 ? '' : `of ${ranks ? context.ranks(ranks) : 'a rank'} `;
    const isFunction = context.isFunction(trace.callTree.region[main]);
    return {
      kind: 'serialCode',
      title: isFunction
        ? `Serial work in ${context.place(main)} leaves threads idle`
        : 'Serial work leaves threads idle',
      message: `The main thread ${owner}spends ${busy.length > 1 ? 'up to ' : ''}${context.time(most * part.weight)} ${isFunction ? `in ${context.placeInSource(main)}, ` : ''}outside any parallel region. Meanwhile ${threads === 2 ? 'the other thread idles' : `the other ${threads - 1} threads idle`}.`,
      advice: `Move this work into a parallel region${trace.definitions.processes.length > 1 ? ', or run more ranks with fewer threads' : ''}.`,
      subject: context.subjectAt(main, ranks),
      evidence: { panel: 'efficiency' },
      causes: [`work of ${main}`],
      fix: {
        change: `With this work shared among ${formatCount(threads, 'thread')}`,
        scenario: {
          scale: sizes.map((same) => ({
            region: { paths },
            ranks: same.map(([own]) => part.rankOf(own)),
            factor: 1 / same[0].length,
          })),
        },
      },
    };
  });
}

const FORK = dependencyKinds.indexOf('fork');

/** Workers that begin a parallel region long after its fork, while their team waits. */
export function lateThreadProposals({ context }: Lab, part: Part): Proposal[] {
  const { first, kind, time, sourceLocation, sourceTime } = part.input.dependencies;
  const starts = [];
  for (let location = 0; location + 1 < first.length; location++)
    for (let row = first[location]; row < first[location + 1]; row++)
      if (kind[row] === FORK && sourceTime[row] >= part.workload.range.from)
        starts.push({ location, forker: sourceLocation[row], from: sourceTime[row], to: time[row] });
  const ofForkers = groupBy(starts, ({ forker }) => forker).map((own) => {
    const { start, waiting, length } = part.workload.track(own[0].forker);
    const latest = groupBy(own, ({ from }) => from)
      .map((team) => maxBy(team, ({ to }) => to))
      .sort((a, b) => a.from - b.from);
    // A late start costs no more than the forking thread waits before its next fork.
    const lost = sumOf(latest, ({ from, to }, at) => {
      const rows = [from, latest[at + 1]?.from ?? Infinity].map((edge) => firstAtLeast(start, edge, 0, length));
      return Math.min(to - from, sumOf(waiting.subarray(...rows)));
    });
    return { latest, lost: lost * part.weight };
  });
  if (ofForkers.length === 0) return [];
  const { latest, lost } = maxBy(ofForkers, ({ lost }) => lost);
  const worst = maxBy(latest, ({ from, to }) => to - from);
  const lateness = context.time(sumOf(latest, ({ from, to }) => to - from) / latest.length);
  return [
    {
      kind: 'lateThreads',
      title: 'Threads begin their parallel regions late',
      message: `${capitalised(context.who(worst.location))} begins a parallel region ${context.time(worst.to - worst.from)} after its fork, and its team waits for it.${latest.length > 1 ? ` On average the last thread of that team is ${lateness} late.` : ''}`,
      advice:
        'Check that each thread has a core of its own. If idle threads go to sleep, try OMP_WAIT_POLICY=active. The first region also pays for creating the threads.',
      subject: context.subject(worst.location, NONE),
      evidence: { range: context.interval(worst), location: worst.location },
      isLastResort: true,
      fix: { change: 'If all threads began at once', estimate: lost, isUpperBound: true },
    },
  ];
}

const isForLock = patternSet(
  'windowLockContention',
  'ompCriticalContention',
  'ompLockContention',
  'ompOrdered',
  'threadLockContention',
);

export function lockProposals({ context }: Lab, part: Part): Proposal[] {
  const { waits, trace, communication } = part.input;
  const { calls } = communication;
  const byLock = groupBy(
    part.waitsWhere((wait) => isForLock[waits.pattern.get(wait)]),
    (wait) => part.workload.shared[part.pathOfWait(wait)],
  );
  return byLock.flatMap((own): Proposal[] => {
    const ticks = sumOf(own, part.ticksOfWait) * part.weight;
    const longest = maxBy(own, part.ticksOfWait);
    const path = part.pathOfWait(longest);
    // A thread that waits on a condition has nothing to do. It does not compete for the lock.
    if (!context.isNotable(ticks) || /cond_/.test(context.name(trace.callTree.region[path]))) return [];
    const [holder, released] = [waits.causeLocation.get(longest), waits.causeTime.get(longest)];
    let taken = calls.enter.firstAtLeast(released, calls.first[holder], calls.first[holder + 1]) - 1;
    while (taken > calls.first[holder] && trace.callTree.region[calls.path.get(taken)] !== trace.callTree.region[path])
      taken--;
    const held = part.workByPath([holder], { from: calls.enter.get(taken), to: released });
    const main = sumOf(held) > 0 ? heaviest(held) : NONE;
    return [
      {
        kind: 'contention',
        title: `Lock contention at ${context.place(path)}`,
        message: `${context.unit === 'rank' ? 'Ranks' : 'Threads'} wait ${context.summed(ticks)} at ${context.placeInSource(path)}${main === NONE ? '' : `, while the holder of the lock runs ${context.placeInSource(main)}`}.`,
        advice: 'Move work out of the locked section, give each its own copy of the data, or split the lock.',
        cost: ticks,
        subject: context.subjectAt(main === NONE ? path : main),
        evidence: context.evidenceOfWait(longest, part.input),
        fix: {
          change: 'If nobody had to wait for this lock',
          scenario: { skipWaits: [{ paths: [path] }] },
          estimate: (ticks * context.runtime) / context.capacity,
        },
      },
    ];
  });
}

const taskWording = {
  tooFine: [
    'are too fine',
    'Merge small tasks, or stop creating them below a cut-off.',
    'Without the cost of creating these tasks',
  ],
  tooCoarse: [
    'are too coarse',
    'Split the work into more, smaller tasks.',
    'With tasks so small that all threads finish together',
  ],
  creationBottleneck: [
    'are created too slowly',
    'Create them on several threads, or move their preparation into them.',
    'If no thread had to wait for a task',
  ],
};

export function taskProposals({ context }: Lab): Proposal[] {
  const { tasks, trace } = context.input;
  return tasks.regions.flatMap(({ region, name, problems, threadSeconds }) =>
    problems.map(({ kind, sentence, idleSeconds, location, from, to }): Proposal => {
      const [fault, advice, change] = taskWording[kind];
      const cost = idleSeconds * trace.definitions.ticksPerSecond;
      return {
        kind: 'tasks',
        title: `The tasks of ${context.name(region)} ${fault}`,
        message: sentence,
        advice,
        cost,
        subject: context.subject(null, region),
        evidence: { range: context.interval({ from, to }), location },
        fix: {
          change,
          // The region shrinks by the share of its threads' time that was lost.
          scenario: { scale: [{ region: name, factor: Math.max(0, 1 - idleSeconds / threadSeconds) }] },
          estimate: cost / context.efficiency.threads,
        },
      };
    }),
  );
}
