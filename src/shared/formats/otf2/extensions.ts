import type { Paradigm, Region, Role } from '../../trace/definitions';

// What OTF2 has no record for travels under these names, which other tools show or ignore.

export const Extension = {
  /** Location properties: the location is a lane, and its slices are calls of the location before it. */
  lane: 'idlewave::lane',
  overflow: 'idlewave::overflow',
  /** A property of a process's first location: its number in the run, as text. */
  rankNumber: 'idlewave::rankNumber',
  /** An attribute of a send or a receive. */
  inferred: 'idlewave::inferred',
  /** Parameters, whose value pairs them. */
  flowStart: 'idlewave::flowStart',
  flowEnd: 'idlewave::flowEnd',
} as const;

/** A region's description, which says what it is more finely than OTF2's roles can. */
export const describeRegion = ({ paradigm, role }: Region) => `idlewave::${paradigm}::${role}`;

export function describedRegion(description: string): Pick<Region, 'paradigm' | 'role'> | null {
  const [, paradigm, role] =
    /^idlewave::(user|mpi|ccl|openmp|pthread|gpu|io|measurement)::([a-zA-Z]+)$/.exec(description) ?? [];
  return paradigm ? { paradigm: paradigm as Paradigm, role: role as Role } : null;
}
