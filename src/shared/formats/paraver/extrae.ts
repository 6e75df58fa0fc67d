import type { Region } from '../../trace/definitions';

// The numbers that Extrae gives to states, event types and MPI calls.

export type Declared = Pick<Region, 'paradigm' | 'role'>;

const RUNNING = 1;

/** For a trace without its .pcf file. */
export const stateNames = (
  'Idle|Running|Not created|Waiting a message|Blocking Send|Synchronization|Test/Probe|Scheduling and Fork/Join|' +
  'Wait/WaitAll|Blocked|Immediate Send|Immediate Receive|I/O|Group Communication|Tracing Disabled|Others|Send Receive'
).split('|');

const mpiStateRoles = new Map<number, Region['role']>([
  [3, 'receive'],
  [4, 'send'],
  [6, 'test'],
  [8, 'wait'],
  [10, 'postSend'],
  [11, 'postReceive'],
  [13, 'collective'],
  [16, 'sendReceive'],
]);

/** Only Running is useful work. */
export function declaredByState(state: number): Declared {
  const role = mpiStateRoles.get(state);
  if (role) return { paradigm: 'mpi', role };
  return {
    paradigm: 'user',
    role: state === RUNNING ? 'function' : state === 0 || state === 2 ? 'idle' : 'management',
  };
}

export const mpiNames = new Map(
  (
    [
      [1, 'Send Recv Isend Irecv Wait Waitall Bcast Barrier Reduce Allreduce Alltoall Alltoallv Gather Gatherv'],
      [15, 'Scatter Scatterv Allgather Allgatherv Comm_rank Comm_size Comm_create Comm_dup Comm_split'],
      [25, 'Comm_free'],
      [
        30,
        'Scan Init Finalize Bsend Ssend Rsend Ibsend Issend Irsend Test Cancel Sendrecv Sendrecv_replace Cart_create',
      ],
      [59, 'Waitany Waitsome Probe Iprobe Win_create Win_free Put Get'],
      [68, 'Win_fence'],
      [80, 'Reduce_scatter'],
    ] as const
  ).flatMap(([first, names]) => names.split(' ').map((name, index) => [first + index, `MPI_${name}`] as const)),
);

/** A type whose values enter a call, and whose 0 leaves it. */
export interface CallType {
  /** Of calls that begin together, the one with the lower level lies outside. */
  level: number;
  /** Its calls may lie inside each other. */
  nests?: boolean;
  /** The name of all its calls. Otherwise each value has its own. */
  name?: string;
  /** Values that have a name of their own all the same. */
  names?: Record<number, string>;
  declared?: Declared;
}

export const INNERMOST_LEVEL = 4;
export const OUTLINED_LEVEL = 1;

const runtimeCall = (paradigm: Region['paradigm']): CallType => ({
  level: INNERMOST_LEVEL,
  declared: { paradigm, role: 'management' },
});
const kernel: CallType = { level: INNERMOST_LEVEL, declared: { paradigm: 'gpu', role: 'kernel' } };

/** A parallel region on its master, the function that each of its threads runs, and the barrier that ends a construct. */
export const [PARALLEL_TYPE, OUTLINED_TYPE, JOIN_TYPE] = [60000001, 60000018, 60000016];

export const isMpiType = (type: number): boolean => type >= 50000001 && type <= 50000005;

const callTypes = new Map<number, CallType>([
  ...[1, 2, 3, 4, 5].map((kind) => [50000000 + kind, runtimeCall('mpi')] as const),
  ...[0, 2, 3, 4].map((kind) => [60000 + kind, { level: 2, nests: true }] as const),
  [
    40000003,
    { level: INNERMOST_LEVEL, name: 'Trace buffer flush', declared: { paradigm: 'measurement', role: 'flush' } },
  ],
  [PARALLEL_TYPE, { level: 0, nests: true, name: 'OpenMP parallel' }],
  [OUTLINED_TYPE, { level: OUTLINED_LEVEL, nests: true, declared: { paradigm: 'openmp', role: 'parallel' } }],
  [60000020, { level: 1, nests: true }],
  [60000019, { level: 2, nests: true }],
  [60000023, { level: 3, nests: true, declared: { paradigm: 'openmp', role: 'task' } }],
  [60000005, { level: INNERMOST_LEVEL, name: 'OpenMP barrier' }],
  [JOIN_TYPE, { level: INNERMOST_LEVEL, name: 'OpenMP implicit barrier', names: { 2: 'OpenMP nowait' } }],
  [60000021, { level: INNERMOST_LEVEL, name: 'OpenMP create task' }],
  [60000022, { level: INNERMOST_LEVEL, nests: true, name: 'OpenMP taskwait' }],
  [61000000, runtimeCall('pthread')],
  [63000000, runtimeCall('gpu')],
  [63500000, runtimeCall('gpu')],
  [63000006, kernel],
  [63500006, kernel],
]);

export const isGpuType = (type: number): boolean => Math.floor(type / 1e6) === 63;

/** Versions number the types of CUDA and HIP differently, so their names in the .pcf file come first. */
export function callTypeOf(type: number, name: string | undefined): CallType | undefined {
  if (!isGpuType(type) || !name || !/^(CUDA|HIP) /.test(name)) return callTypes.get(type);
  if (/ library call$/.test(name)) return runtimeCall('gpu');
  if (/ memory transfers?$/.test(name))
    return { level: INNERMOST_LEVEL, declared: { paradigm: 'gpu', role: 'transfer' } };
  return / kernel( execution)?$/.test(name)
    ? kernel
    : / instantiation| line$/.test(name)
      ? undefined
      : callTypes.get(type);
}

/** The bytes sent and received, whether this is the root, and the communicator, in the order of their types. */
export const FIRST_COLLECTIVE_TYPE = 50100001;
export const COLLECTIVE_FIELDS = 4;

/** Hardware counters, as the increase since the last reading, or else as running totals. */
export const isCounterIncrease = (type: number): boolean => [42, 44, 46].includes(Math.floor(type / 1e6));
export const isCounterTotal = (type: number): boolean => isCounterIncrease(type - 1e6);

/** Below this, types are the program's own. Of Extrae's other types, only the nearest caller and its line are kept. */
export const FIRST_TRACER_TYPE = 30000000;
export const callerTypes = [30000000, 30000100, 70000001, 80000001];
