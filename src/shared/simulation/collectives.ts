import { patternOfOperation } from '../analysis/waits/collective-waits';
import { Pattern } from '../analysis/waits/waits';
import type { Definitions } from '../trace/definitions';
import { collectiveOperations } from '../trace/tables';
import { type Link, overheadOf, streamingTime } from './machine';

/** Who needs whom. In `prefix`, each member needs those before it. */
export type Flow = 'all' | 'fromRoot' | 'toRoot' | 'prefix';

const flowOfPattern: Record<number, Flow> = {
  [Pattern.lateBroadcast]: 'fromRoot',
  [Pattern.earlyReduce]: 'toRoot',
  [Pattern.earlyScan]: 'prefix',
};

/** By `collectives.operation`. */
export const flowOfOperation = patternOfOperation.map((pattern): Flow => flowOfPattern[pattern] ?? 'all');

/** By `collectives.operation`: whether there is a block of data for each member, rather than one for all. */
export const hasBlocks = collectiveOperations.map((name) => /gather|scatter|alltoall/i.test(name));
const isPairwise = collectiveOperations.map((name) => name.startsWith('alltoall'));

/** From the last needed entry to the exit, for a binomial tree or, in an all-to-all, a pairwise exchange. */
export function collectiveTime(link: Link, operation: number, members: number, blockBytes: number): number {
  const rounds = isPairwise[operation] ? members - 1 : Math.ceil(Math.log2(members));
  const blocks = hasBlocks[operation] ? members - 1 : rounds;
  return rounds * (link.latency + 2 * overheadOf(link)) + blocks * streamingTime(link, blockBytes);
}

/** Whether the recorded bytes of a member that deals with all others hold one block for each. Score-P counts so for reductions too. */
export const countsEachMember = ({ creator }: Definitions, operation: number) =>
  Boolean(hasBlocks[operation]) || /score-p/i.test(creator);
