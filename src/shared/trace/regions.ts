import type { Definitions, Paradigm, Region, Role } from './definitions';
import { kindOfKernel } from './devices';

/** The name of a function that events use but the trace does not define. */
export const UNDEFINED_REGION = '(undefined)';

type Rule = readonly [name: RegExp, role: Role];

const COLLECTIVES =
  'barrier|bcast|(?:all)?gatherv?|scatterv?|alltoall[vw]?|(?:all)?reduce|reduce_scatter(?:_block)?|(?:ex)?scan|neighbor_all\\w+';

/** Matched against the name without its prefix, in lower case. */
const mpiRules: Rule[] = [
  [/^init(_thread)?$/, 'init'],
  [/^finalize$/, 'finalize'],
  [/^[bsr]?send$/, 'send'],
  [/^m?recv$/, 'receive'],
  [/^sendrecv(_replace)?$/, 'sendReceive'],
  [/^m?probe$/, 'probe'],
  [/^i[bsr]?send$/, 'postSend'],
  [/^im?recv$/, 'postReceive'],
  [/^start(all)?$/, 'start'],
  [/^wait(all|any|some)?$/, 'wait'],
  [/^(test(all|any|some)?|im?probe)$/, 'test'],
  [new RegExp(`^(${COLLECTIVES})$`), 'collective'],
  [new RegExp(`^i(${COLLECTIVES})$`), 'postCollective'],
  [/^(win_\w+|r?(put|get|accumulate|get_accumulate)|fetch_and_op|compare_and_swap)$/, 'oneSided'],
  [/^file_/, 'file'],
];

const shmemRules: Rule[] = [
  [/^init(_thread)?$/, 'init'],
  [/^finalize$/, 'finalize'],
  [/^(barrier|(team_)?sync)(_all)?$|_(to_all|reduce)$|(^|_)(broadcast|f?collect|alltoalls?)(\d+|mem)?$/, 'collective'],
  [/^((m|c|re)alloc|align|free)$/, 'collective'],
  [/(^|_)(i?(put|get)(\d+|mem)?|[pg]|atomic|c?swap|f?add|f?inc|fetch|set|quiet|fence|wait)(_|$)/, 'oneSided'],
];

/** Matched against the construct, as OPARI2 ("!$omp barrier @a.c:3"), OMPT and EZTrace ("OpenMP barrier") name it. */
const openMpRules: Rule[] = [
  [/^parallel/, 'parallel'],
  [/^(implicit barrier|wait_barrier)/, 'implicitBarrier'],
  [/^barrier/, 'barrier'],
  [/^(critical|ordered) sblock/, 'function'],
  [/^(ordered|wait_ordered)/, 'ordered'],
  [/^(critical|wait_critical)/, 'critical'],
  [/^(set[ _](nest[ _])?lock|wait_(nest_)?lock)/, 'lock'],
  [/^(unset|test|init|destroy)[ _](nest[ _])?lock/, 'management'],
  [/^(create task|(untied )?task create)/, 'taskCreate'],
  [/^(task ?(wait|group)|wait_task)/, 'taskWait'],
  [/^(untied +)?task\b/, 'task'],
  [/^idle/, 'idle'],
  [/^(offloading |target ?(data|update))/, 'management'],
];

const pthreadRules: Rule[] = [
  [/^join$/, 'join'],
  [/^(mutex|spin|rwlock)_\w*(?<!un|try|tryrd|trywr)lock$|^cond_(timed)?wait$/, 'lock'],
];

const gpuRules: Rule[] = [
  [/^StreamWaitEvent/, 'streamWait'],
  // Freeing memory waits for all that may still use it.
  [/Synchronize|^(Mem)?Free(_v2)?$|^Finish$|^WaitForEvents$/, 'deviceSync'],
  [/Launch|^Enqueue(NDRangeKernel|Task)/, 'launch'],
  [/^Mem(cpy|set)|^Enqueue(Read|Write|Copy)/, 'transfer'],
];

/** Whole names that Score-P makes up for the device. */
const deviceRegions: Rule[] = [
  [/^(DEVICE SYNCHRONIZE|WAIT FOR COMMAND QUEUE|acc_wait(@.*)?)$/, 'deviceSync'],
  [/^COMPUTE IDLE$/, 'idle'],
];

/** Each prefix captures the rest of the name, which the rules then match. */
const runtimes: [prefix: RegExp, paradigm: Paradigm, rules: Rule[], otherwise: Role][] = [
  [/^p?mpi_(\w+?)(?:_c|_f08|_f)?_*(?:\(\))?$/i, 'mpi', mpiRules, 'management'],
  [/^p?shmemx?_(\w+?)_*(?:\(\))?$/, 'mpi', shmemRules, 'management'],
  [/^(?:!\$omp |OpenMP |omp_)(.+)/, 'openmp', openMpRules, 'function'],
  [/^pthread_(\w+)$/, 'pthread', pthreadRules, 'management'],
  [/^(?:cuda|cu|hip|cl)([A-Z]\w+)$/, 'gpu', gpuRules, 'management'],
];

/** TAU names a C function by its whole declaration: `int MPI_Barrier(MPI_Comm) C`. */
const TAU_DECLARATION = /^[\w *]+[ *](\w+)\(.*\) C *$/;

/**
 * What a region is, judged by its name, since tracers agree on names far better than on their own labels.
 * `declared` is the tracer's label, which decides for the names that tell nothing.
 */
export function classifyRegion(name: string, declared?: Pick<Region, 'paradigm' | 'role'>): Region {
  const declaredName = TAU_DECLARATION.exec(name)?.[1];
  // OpenCL's own types tell its functions from a program's `clUpdate`.
  const label = name.startsWith('cl_') ? ({ paradigm: 'gpu', role: 'management' } as const) : declared;
  if (declaredName) return { ...classifyRegion(declaredName, label), name };
  const special = deviceRegions.find(([pattern]) => pattern.test(name));
  if (special) return { name, paradigm: 'gpu', role: special[1] };
  for (const [prefix, paradigm, rules, otherwise] of runtimes) {
    const rest = prefix.exec(name)?.[1];
    if (rest === undefined) continue;
    const subject = paradigm === 'gpu' ? rest : rest.toLowerCase();
    const role = rules.find(([pattern]) => pattern.test(subject))?.[1];
    // A program's own `mpi_exchange` or `clUpdate` is work, unless the tracer says that it belongs to the runtime.
    const unmistakable = /^(P?MPI_[A-Z][a-z]|!\$omp |OpenMP |pthread_|cuda[A-Z]|hip[A-Z])/.test(name);
    // Only Fortran spells MPI functions in lower case, and its compilers add an underscore.
    if (declared?.paradigm === 'user' && /^mpi_.*[^_]$/.test(name) && !/_f08$/.test(name)) break;
    if (role || unmistakable || declared?.paradigm === paradigm) return { name, paradigm, role: role ?? otherwise };
  }
  if (declared?.role === 'kernel') return { name, ...kindOfKernel(name) };
  return { name, paradigm: declared?.paradigm ?? 'user', role: declared?.role ?? 'function' };
}

/**
 * By format: the states that it writes as if they were functions, and in which a thread works or does not exist yet.
 * `Working` is EZTrace's, and `Executing` and `Callback` are StarPU's.
 */
const stateNames: Record<string, string[]> = {
  Paraver: ['Running', 'Idle', 'Not created'],
  Pajé: ['computing', 'Executing', 'Callback'],
  OTF2: ['Working'],
};

/** Whether the region only says what state a thread is in, so that it names no code. */
export function isState({ format }: Pick<Definitions, 'format'>, { name }: Pick<Region, 'name'>): boolean {
  return stateNames[format]?.includes(name) ?? false;
}

const workRoles = new Set<Role>(['function', 'operator', 'annotation', 'parallel', 'task', 'kernel']);

/** Whether time in the region goes to a parallel runtime or the tracer, rather than to the program's own work. */
export function isRuntime(region: Region): boolean {
  return region.paradigm !== 'io' && !workRoles.has(region.role);
}

const synchronisingRoles = new Set<Role>([
  'init',
  'finalize',
  'send',
  'receive',
  'sendReceive',
  'probe',
  'wait',
  'collective',
  'postCollective',
  'oneSided',
  'parallel',
  'barrier',
  'implicitBarrier',
  'critical',
  'ordered',
  'lock',
  'taskCreate',
  'taskWait',
  'join',
  'kernel',
  'launch',
  'deviceSync',
  'streamWait',
  'transfer',
  'flush',
]);

/** MPI functions that all ranks of a group must call, although they move no data between them. */
const COLLECTIVE_MANAGEMENT =
  /^p?mpi_(comm_(dup|split|create(?!_(errhandler|keyval)))|cart_(create|sub)|(dist_)?graph_create|intercomm_|file_(open|close|sync|set_(view|size)|\w+_(all|ordered)(?!_(begin|end))))/i;

/** Whether the function makes a communicator, or opens, reads or writes a file, together with other ranks. */
export function managesCollectively({ paradigm, name }: Region): boolean {
  return paradigm === 'mpi' && COLLECTIVE_MANAGEMENT.test(name);
}

/** Whether every call of the region gets a row in the `calls` table, even one that holds no record. */
export function synchronises(region: Region): boolean {
  return synchronisingRoles.has(region.role) || managesCollectively(region);
}
