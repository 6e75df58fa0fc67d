import type { Paradigm, Region, RegionIndex, Role } from '../../trace/definitions';
import { classifyRegion } from '../../trace/regions';
import { describedRegion } from './extensions';
import { type GlobalDefinitions, Paradigms } from './global-definitions';

const ARTIFICIAL = 31;
const OPENACC = 18;

const paradigms: Record<number, Paradigm> = {
  3: 'openmp',
  4: 'mpi',
  5: 'gpu',
  7: 'pthread',
  13: 'mpi',
  [OPENACC]: 'gpu',
  19: 'gpu',
  23: 'gpu',
  25: 'gpu',
};

/** OTF2's roles that mean the same in every paradigm. */
const roles: Record<number, Role> = {
  5: 'parallel',
  12: 'critical',
  15: 'barrier',
  16: 'implicitBarrier',
  20: 'task',
  21: 'taskCreate',
  22: 'taskWait',
  33: 'join',
  34: 'task',
};

const FILE_ROLES = [27, 38];
const KERNEL_ROLES = [1, 40];

function declaredAs(name: string, paradigmId: number, roleId: number): Pick<Region, 'paradigm' | 'role'> {
  const paradigm = paradigms[paradigmId] ?? (FILE_ROLES.includes(roleId) ? 'io' : 'user');
  if (name === 'MEASUREMENT OFF' || name === 'EZTrace finalize') return { paradigm: 'measurement', role: 'management' };
  if (roleId === ARTIFICIAL || paradigmId === Paradigms.measurement) {
    if (/flush/i.test(name)) return { paradigm: 'measurement', role: 'flush' };
    if (paradigm === 'gpu') return { paradigm, role: /idle/i.test(name) ? 'idle' : 'deviceSync' };
    // What is left stands for a whole program or thread.
    return { paradigm: 'user', role: 'function' };
  }
  // OpenACC's constructs run on the host. Their kernels are recorded as those of CUDA or OpenCL.
  if (paradigmId === OPENACC) return { paradigm, role: 'management' };
  if (paradigm === 'gpu')
    return {
      paradigm,
      role: KERNEL_ROLES.includes(roleId) ? 'kernel' : /synchroni/i.test(name) ? 'deviceSync' : 'management',
    };
  return { paradigm, role: roles[roleId] ?? (paradigm === 'mpi' ? 'management' : 'function') };
}

function kindOf(name: string, paradigmId: number, roleId: number): Pick<Region, 'paradigm' | 'role'> {
  const declared = declaredAs(name, paradigmId, roleId);
  // An executable's own region is no MPI call, even if it is named "mpi_send".
  return roleId === ARTIFICIAL && !name.startsWith('!$omp') ? declared : classifyRegion(name, declared);
}

/** Adds the regions, and returns the index for each id. EZTrace defines a function once for each rank; those become one. */
export function resolveRegions(all: GlobalDefinitions, regions: Region[]): Map<number, RegionIndex> {
  const byIdentity = new Map<string, RegionIndex>();
  const byId = new Map<number, RegionIndex>();
  for (const [id, defined] of all.regions) {
    const name = all.text(defined.name) || `region ${id}`;
    const source = defined.line > 0 ? { file: all.text(defined.file), line: defined.line } : null;
    const identity = `${name}\0${defined.paradigm}\0${source?.file}\0${source?.line}`;
    const region = {
      name,
      ...(describedRegion(all.text(defined.description)) ?? kindOf(name, defined.paradigm, defined.role)),
      ...source,
    };
    const index = byIdentity.get(identity) ?? regions.push(region) - 1;
    byIdentity.set(identity, index);
    byId.set(id, index);
  }
  return byId;
}
