import { sumOf } from '../../base/lists';
import type { Mpi, Request, Skeleton } from './api';
import type { Grid } from './grid';

export const messageCalls = ['send', 'recv', 'isend', 'irecv', 'sendrecv'] as const;
export const collectiveCalls = [
  'barrier',
  'bcast',
  'scatter',
  'reduce',
  'gather',
  'allreduce',
  'allgather',
  'alltoall',
  'scan',
  'ibarrier',
  'ibcast',
  'iallreduce',
  'ialltoall',
] as const;
export const stepKinds = ['compute', 'waitall', ...messageCalls, ...collectiveCalls] as const;
export type StepKind = (typeof stepKinds)[number];

/** Seconds for each rank. The list repeats, so one value holds for all. */
export type TimeByRank = number[];

/** One line of the loop. */
export interface Step {
  do: StepKind;
  time?: TimeByRank;
  /** The mean of an exponential time that is added to `time`. */
  noise?: number;
  /** The functions that share the time, in order, each with its weight in `shares`. */
  functions?: string[];
  shares?: number[];
  /** Partners, as steps along each axis of the grid. */
  to?: number[];
  from?: number[];
  size?: number;
  root?: number;
  /** How many `waitall` steps leave its request open. */
  skipWaits?: number;
  /** The step is only for this rank, or for those whose coordinates are even (0) and odd (1) like this. */
  rank?: number;
  parity?: number[];
  /** It is only for these iterations, or for every so many from the first on. They count from 0. */
  iterations?: number[];
  every?: number;
  first?: number;
}

/** A skeleton as plain data: ranks on a grid that repeat one list of steps. Its times are for the ranks of `grid`. */
export interface LoopProgram {
  grid: Grid;
  iterations: number;
  /** With more ranks, each keeps its work (weak), or all share the same work (strong). */
  scaling: 'weak' | 'strong';
  before: TimeByRank;
  loop: Step[];
  after: TimeByRank;
}

export const parityOf = (grid: Grid, rank: number) => grid.coordinatesOf(rank).map((coordinate) => coordinate % 2);

const timeOf = (times: TimeByRank, rank: number) => times[rank % times.length] ?? 0;

export function isDue({ iterations, every = 1, first = 0 }: Step, iteration: number): boolean {
  return iterations ? iterations.includes(iteration) : iteration >= first && (iteration - first) % every === 0;
}

/** One rank's way through a program. */
class Performer {
  private open: { request: Request; waitsLeft: number }[] = [];

  constructor(
    private readonly mpi: Mpi,
    private readonly grid: Grid,
    /** The factor on the work of a rank. */
    private readonly work: number,
  ) {}

  /** Partners and sizes are worked out once, not in each iteration. */
  prepare(step: Step): () => void {
    const { mpi, grid } = this;
    const [to, from] = [step.to, step.from].map((offsets) => (offsets ? grid.rankAt(mpi.rank, offsets) : null));
    const { size = 0, root = 0, skipWaits = 0 } = step;
    // A message carries the surface of a rank's part.
    const bytes = size * this.work ** (1 - 1 / grid.sizes.length);
    const keep = (request: unknown) => {
      // Only a non-blocking call gives a request.
      if (typeof request === 'number') this.open.push({ request, waitsLeft: skipWaits });
    };
    switch (step.do) {
      case 'compute':
        return () => this.compute(step);
      case 'waitall':
        return () => this.wait();
      case 'isend':
        return () => to !== null && keep(mpi.isend(to, bytes));
      case 'irecv':
        return () => from !== null && keep(mpi.irecv(from));
      case 'send':
      case 'recv':
      case 'sendrecv':
        if (to !== null && from !== null) return () => mpi.sendrecv(to, bytes, from);
        return () => (to !== null ? mpi.send(to, bytes) : from !== null && mpi.recv(from));
      default: {
        const collective = mpi[step.do];
        return () => keep(collective(size, root));
      }
    }
  }

  finish(): void {
    if (this.open.length > 0) this.mpi.waitall(this.open.map(({ request }) => request));
  }

  private compute({ time = [], noise = 0, functions = ['compute'], shares = functions.map(() => 1) }: Step): void {
    const { mpi } = this;
    const seconds = this.work * (timeOf(time, mpi.rank) - noise * Math.log(mpi.random()));
    const whole = sumOf(shares);
    if (seconds > 0)
      for (const [index, name] of functions.entries()) mpi.compute((seconds * shares[index]) / whole, name);
  }

  private wait(): void {
    const due = this.open.filter(({ waitsLeft }) => waitsLeft === 0);
    this.open = this.open.filter((entry) => entry.waitsLeft-- > 0);
    if (due.length > 0) this.mpi.waitall(due.map(({ request }) => request));
  }
}

export function skeletonOf(program: LoopProgram, ranks: number): Skeleton {
  const grid = program.grid.resized(ranks);
  const work = program.scaling === 'strong' ? program.grid.ranks / ranks : 1;
  return (mpi) => {
    const performer = new Performer(mpi, grid, work);
    const parity = String(parityOf(grid, mpi.rank));
    const steps = program.loop
      .filter((step) => (step.rank ?? mpi.rank) === mpi.rank && String(step.parity ?? parity) === parity)
      .map((step) => ({ step, perform: performer.prepare(step) }));
    const outsideLoop = (times: TimeByRank, name: string) => {
      if (timeOf(times, mpi.rank) > 0) mpi.compute(timeOf(times, mpi.rank), name);
    };
    outsideLoop(program.before, 'before the loop');
    mpi.iterate((iteration) => {
      for (const { step, perform } of steps) if (isDue(step, iteration)) perform();
    });
    performer.finish();
    outsideLoop(program.after, 'after the loop');
  };
}
