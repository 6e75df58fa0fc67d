import { pathsUnder, usesRuntime } from '../../analysis/matching/call-roles';
import { groupBy, maxBy, maxOf, minOf, sumOf } from '../../base/lists';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import { markedPaths } from '../../simulation/replay/paths';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex } from '../../trace/definitions';
import { numbered } from '../../trace/rank-numbers';
import { rolesOf } from '../evidence/roles';
import { byCause, runnersOf } from '../evidence/uneven-causes';
import { type UnevenCode, unevenCode } from '../evidence/uneven-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { amplifierProposals } from './barriers';
import { type Members, placesOf, unevenProposal } from './uneven-proposal';

/** A thread of each rank that shows how much the rank does: the main one, unless that leaves the work to others. */
function workingThreads(part: Part): LocationIndex[] {
  const { workload, mainThreads } = part;
  if (workload.isInParallelRegion.includes(1)) return mainThreads;
  const pools = workload
    .poolsAcross(mainThreads.map(part.rankOf))
    .filter(({ length }) => length === mainThreads.length);
  return pools.length > 1 ? maxBy(pools, (pool) => sumOf(part.workByPath(pool))) : mainThreads;
}

/** A rank stays slow if it keeps this share of its excess over the whole run. */
const LEAST_KEPT = 0.5;

/** In a sample, a load that moves slowly and the noise of a few rounds seem to stay put. The totals of the whole run tell. */
function checkedOnWholeRun(lab: Lab, part: Part, code: UnevenCode): UnevenCode {
  const { trace, phases } = lab.context.input;
  const { pool, totals, shapes, isRare } = code;
  if (isRare && shapes.includes('mixed')) return { ...code, shapes: ['noise'] };
  // Totals cannot tell one point of the program from another.
  if (code.isSplit) return code;
  if (!shapes.includes('steady') && !shapes.includes('recurring')) return code;
  const isInCode = markedPaths(trace, code.paths);
  const ofWholeRun = (member: number) => {
    const sums = emptyTotals(trace.callTree);
    addPathTotals(trace, pool[member], phases.main, sums);
    return sumOf(sums.exclusive, (ticks, path) => ticks * isInCode[path]);
  };
  const [slowest, quickest] = [totals.indexOf(maxOf(totals)), totals.indexOf(minOf(totals))];
  const gap = (most: number, least: number) => (most - least) / (most + least);
  const staysPut =
    gap(ofWholeRun(slowest), ofWholeRun(quickest)) >= LEAST_KEPT * gap(totals[slowest], totals[quickest]);
  // What is steady in one stretch of a changing run is not so in the next.
  if (staysPut && !lab.standsForRun(part)) return { ...code, shapes: ['recurring'] };
  return staysPut ? code : { ...code, shapes: [isRare || shapes.includes('noise') ? 'noise' : 'moving'] };
}

export function rankImbalanceProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { workload } = part;
  const threads = workingThreads(part);
  const least = lab.notableIn(part);
  const members: Members = {
    noun: 'rank',
    poolsOf: (pool) => workload.poolsAcross(pool.map(part.rankOf)),
    name: (locations) => context.ranks(locations.map(part.rankOf)),
    ranksOf: (locations) => locations?.map(part.rankOf) ?? null,
  };
  const roles = rolesOf(part, threads);
  // Where no wait is recorded, as in a browser's trace, a process may as well be idle between its calls.
  const isWork = usesRuntime(workload.trace) ? workload.isWork : workload.isWork.slice().fill(0, ROOT, ROOT + 1);
  const causesIn = (pool: LocationIndex[]) =>
    byCause(
      unevenCode(part, pool, isWork, least).map((code) =>
        part.weight > 1 ? checkedOnWholeRun(lab, part, code) : code,
      ),
    );
  const causes = roles.filter(({ length }) => length > 1).flatMap(causesIn);
  // A rank with a job of its own can only share it with the ranks of other jobs.
  const loners = roles.filter(({ length }) => length === 1).flat();
  const isOfLoner = (code: UnevenCode) => loners.includes(threads[runnersOf(code)[0]]);
  if (loners.length > 0 && threads.length > 1)
    causes.push(...causesIn(threads).filter(({ pattern, codes }) => pattern === 'serial' && isOfLoner(codes[0])));
  // Where the synchronisations are unknown, so are the rounds that count.
  const known = causes.filter(({ pattern }) => !lab.doubt || pattern === 'serial' || pattern === 'steady');
  return known.flatMap((cause) => {
    const proposal = unevenProposal(context, part, members, cause);
    return [
      proposal,
      ...(cause.pattern === 'noise' ? amplifierProposals(lab, part, proposal, placesOf(context, cause.codes)) : []),
    ];
  });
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
      .flatMap((pool) =>
        byCause(
          unevenCode(part, pool, team.length > 0 ? isInTeam : isWork, least).filter(
            ({ main }) => team.length === 0 || isInParallelRegion[main],
          ),
        ),
      );
  });
  return groupBy(found, ({ pattern, codes }) => `${pattern} ${codes[0].main}`).map((same) => {
    const pools = [...new Set(same.map(({ codes }) => codes[0].pool))];
    const ranks = [...new Set(pools.map(([location]) => part.rankOf(location)))];
    const isEverywhere = ranks.length === processes.length;
    const { pattern, codes } = maxBy(same, (cause) => cause.codes[0].weight);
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
    return unevenProposal(context, part, members, { pattern, codes });
  });
}
