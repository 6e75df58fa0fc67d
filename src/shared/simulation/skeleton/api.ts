// What a skeleton sees. The library exports these types.

export type Request = number;

/** Bounded by the core's peak or by memory, whichever is slower. */
export interface RooflineWork {
  flops?: number;
  /** To and from memory, with write-allocate traffic. */
  bytes?: number;
  /** In bytes per second, if this loop saturates at another bandwidth than the machine's. */
  saturatedBandwidth?: number;
  /** The share of that bandwidth that it draws on one core, if that differs from the machine's. */
  requestFraction?: number;
}

/** The terms of the ECM model, in cycles for each cache line of work. */
export interface EcmWork {
  cacheLines: number;
  overlapping: number;
  nonOverlapping: number;
  l1l2: number;
  l2l3: number;
  memory: number;
}

/** A number is seconds. */
export type Work = number | RooflineWork | EcmWork;

/** Peers and roots are ranks in the communicator. Sizes are bytes: in a gather, scatter or all-to-all, of one block. */
export interface Communicator {
  readonly rank: number;
  readonly size: number;
  send(to: number, bytes: number, tag?: number): void;
  /** Waits for the receive, whatever the size. */
  ssend(to: number, bytes: number, tag?: number): void;
  recv(from: number, tag?: number): void;
  sendrecv(to: number, bytes: number, from: number, tag?: number): void;
  isend(to: number, bytes: number, tag?: number): Request;
  irecv(from: number, tag?: number): Request;
  barrier(): void;
  bcast(bytes: number, root?: number): void;
  scatter(bytes: number, root?: number): void;
  reduce(bytes: number, root?: number): void;
  gather(bytes: number, root?: number): void;
  allreduce(bytes: number): void;
  allgather(bytes: number): void;
  alltoall(bytes: number): void;
  scan(bytes: number): void;
  ibarrier(): Request;
  ibcast(bytes: number, root?: number): Request;
  iallreduce(bytes: number): Request;
  ialltoall(bytes: number): Request;
  /** As MPI_Comm_split, but colour and key are functions of the rank, since no data passes between ranks. */
  split(colourOf: (rank: number) => number, keyOf?: (rank: number) => number): Communicator;
}

/** One rank's view of the run. It is also MPI_COMM_WORLD. */
export interface Mpi extends Communicator {
  /** The values of `--set NAME=VALUE`. */
  readonly parameters: Readonly<Record<string, string>>;
  compute(work: Work, name?: string): void;
  wait(request: Request): void;
  waitall(requests: Request[]): void;
  /** Shows `body` as a function in the trace. */
  region(name: string, body: () => void): void;
  /** The main loop, which `--iterations` and `--delay` refer to. */
  iterate(body: (iteration: number) => void): void;
  /** From 0 to 1, decided by the seed and the rank. */
  random(): number;
}

/** Called for each rank, and again when a trace is written, so it must do the same each time. */
export type Skeleton = (mpi: Mpi) => void;
