/** Whole clock ticks from the trace's origin, exact in a double. They may be negative. */
export type Ticks = number;
export type RegionIndex = number;
/** An index into `Definitions.locations`: one row of the timeline. */
export type LocationIndex = number;
/** An index into `Definitions.processes`. Users never see it: they read and type its `rankNumber`. */
export type Rank = number;
/** What the run itself called a rank: in MPI, its number in MPI_COMM_WORLD. */
export type RankNumber = number;

/** Stands for a missing index of any kind. */
export const NONE = -1;

export interface TimeRange {
  from: Ticks;
  to: Ticks;
}

/** `mpi` includes SHMEM. `ccl` is a collective communication library, such as NCCL or Gloo. */
export type Paradigm = 'user' | 'mpi' | 'ccl' | 'openmp' | 'pthread' | 'gpu' | 'io' | 'measurement';

export type Role =
  | 'function'
  /** Work too: a framework's operator, such as `aten::mm`, and a range that the program named. */
  | 'operator'
  | 'annotation'
  | 'init'
  | 'finalize'
  /** Blocking point-to-point calls. */
  | 'send'
  | 'receive'
  | 'sendReceive'
  | 'probe'
  /** Calls that start a non-blocking operation. `start` starts persistent requests. */
  | 'postSend'
  | 'postReceive'
  | 'postCollective'
  | 'start'
  | 'wait'
  | 'test'
  | 'collective'
  | 'oneSided'
  | 'file'
  /** Any other call into a parallel runtime. */
  | 'management'
  | 'parallel'
  | 'barrier'
  | 'implicitBarrier'
  | 'critical'
  | 'ordered'
  | 'lock'
  | 'task'
  | 'taskCreate'
  | 'taskWait'
  | 'join'
  | 'idle'
  | 'kernel'
  | 'launch'
  | 'deviceSync'
  /** It makes one stream wait for another, and returns at once. */
  | 'streamWait'
  | 'transfer'
  | 'flush';

/** A function, or any other named piece of code. */
export interface Region {
  name: string;
  paradigm: Paradigm;
  role: Role;
  file?: string;
  line?: number;
}

export interface Location {
  name: string;
  rank: Rank;
  /** A `lane` holds slices that overlap others on the location before it. A `counters` location has no calls. */
  kind: 'thread' | 'stream' | 'lane' | 'counters';
  /** The lane's slices are calls of that location itself, rather than another view of its time. */
  isOverflow?: boolean;
}

export interface Process {
  name: string;
  /** Only where that is not its index, as in a part of a run. */
  rankNumber?: RankNumber;
  /** An index into `Definitions.system`, or NONE. */
  node: number;
  /** Its main thread. Its other locations follow it. */
  firstLocation: LocationIndex;
  locationCount: number;
}

export interface SystemNode {
  name: string;
  /** As the tracer names it: "machine", "node", "socket"… */
  kind: string;
  parent: number;
}

export interface Communicator {
  name: string;
  /** `self` stands for every process's own communicator. The members of `threads` are locations, not ranks. */
  kind: 'processes' | 'self' | 'threads';
  /** In the communicator's own order. */
  members: Int32Array;
  /** The other side of an inter-communicator. */
  remoteMembers?: Int32Array;
  /** How many members it had in the run, where the trace may hold only some of them. */
  size?: number;
}

/** A window of one-sided communication. GPU tracers record copies between host and device on one too. */
export interface Window {
  name: string;
  communicator: number;
}

export interface Counter {
  name: string;
  unit: string;
  /** The value only ever grows, so its differences are what matters. */
  accumulated: boolean;
  /** A level that holds for the time before its sample, rather than after it. */
  coversPast?: boolean;
}

export interface Marker {
  time: Ticks;
  duration: Ticks;
  category: string;
  text: string;
  /** NONE for the whole run. */
  location: LocationIndex;
}

/** A Cartesian arrangement of ranks that the program declared. */
export interface Grid {
  name: string;
  sizes: number[];
  periodic: boolean[];
  /** Null for a rank outside the grid. */
  coordinatesByRank: (number[] | null)[];
}

/** Everything that events refer to by index. Plain data: it crosses threads and is stored as it is. */
export interface Definitions {
  format: string;
  /** The tracer that wrote the file, if it says. */
  creator: string;
  ticksPerSecond: number;
  /** It holds totals only. Its steps are the call tree laid end to end, and say nothing of when anything happened. */
  isProfile?: boolean;
  /** What the file claims, which lets the timeline draw before all events are read. */
  expectedRange: TimeRange | null;
  regions: Region[];
  /** In rank order, with each process's locations together. */
  locations: Location[];
  processes: Process[];
  system: SystemNode[];
  communicators: Communicator[];
  windows: Window[];
  counters: Counter[];
  /** The names of attributes and parameters. */
  attributeNames: string[];
  /** Text values of attributes, and the names of files. */
  strings: string[];
  markers: Marker[];
  grids: Grid[];
}

export function emptyDefinitions(format: string, ticksPerSecond: number): Definitions {
  return {
    format,
    creator: '',
    ticksPerSecond,
    expectedRange: null,
    regions: [],
    locations: [],
    processes: [],
    system: [],
    communicators: [],
    windows: [],
    counters: [],
    attributeNames: [],
    strings: [],
    markers: [],
    grids: [],
  };
}
