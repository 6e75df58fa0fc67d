import { sumOf } from '../../base/lists';
import type { LocationIndex } from '../../trace/definitions';
import type { Part } from '../experiments/part';

/** Two threads do the same job if one of them has this share of its work in code that the other runs too. */
const LEAST_COMMON = 0.5;
/** A thread that has less than this share of another's time in some code only passes through it. */
const PASSING = 0.01;
/** More kinds of thread than this are no design, so they are taken for one. */
const MOST_ROLES = 16;

/** Several rules ask for them. */
const rolesOfRanks = new WeakMap<Part, LocationIndex[][]>();

function commonShare(own: Float64Array, other: Float64Array): number {
  return sumOf(own, (ticks, path) => (other[path] > PASSING * ticks ? ticks : 0)) / sumOf(own);
}

/** Groups threads by the code that they run, such as the two models of a coupled program. The largest group is first. */
export function rolesOf(part: Part, threads: LocationIndex[]): LocationIndex[][] {
  if (threads !== part.mainThreads) return findRoles(part, threads);
  const roles = rolesOfRanks.get(part) ?? findRoles(part, threads);
  rolesOfRanks.set(part, roles);
  return roles;
}

function findRoles(part: Part, threads: LocationIndex[]): LocationIndex[][] {
  const roles: { work: Float64Array; members: LocationIndex[] }[] = [];
  for (const thread of threads) {
    const work = part.workByPath([thread]);
    const role = roles.find(
      (other) => !(Math.max(commonShare(work, other.work), commonShare(other.work, work)) < LEAST_COMMON),
    );
    if (role) role.members.push(thread);
    else if (roles.push({ work, members: [thread] }) > MOST_ROLES) return [threads];
  }
  return roles.map(({ members }) => members).sort((a, b) => b.length - a.length);
}
