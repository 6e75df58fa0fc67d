import type { Mpi, Request, Skeleton, Work } from './api';
import { Grid } from './grid';
import type { Settings } from './settings';

export interface BuiltIn {
  summary: string;
  /** The settings that it reads, besides those of every run. */
  uses: (keyof Settings)[];
  make(settings: Settings): Skeleton;
}

const DOUBLE = 8;

/** The sends and receives that one MPI_Waitall completes. */
interface Round {
  to: number[];
  from: number[];
}

function roundsOf(grid: Grid, rank: number, { distance, offsets, oneWay, waits }: Settings): Round[] {
  const rounds = new Map<number, Round>();
  for (const offset of offsets.length > 0 ? offsets : Array.from({ length: distance }, (_, index) => index + 1)) {
    for (const axis of grid.sizes.keys()) {
      for (const sign of oneWay ? [1] : [1, -1]) {
        const key = { together: 0, direction: sign * (axis + 1), distance: offset }[waits];
        const round = rounds.get(key) ?? { to: [], from: [] };
        round.to.push(...grid.neighbour(rank, axis, sign * offset));
        round.from.push(...grid.neighbour(rank, axis, -sign * offset));
        rounds.set(key, round);
      }
    }
  }
  return [...rounds.values()];
}

function exchange(mpi: Mpi, rounds: Round[], bytes: number): void {
  for (const { to, from } of rounds) {
    const requests: Request[] = [];
    for (const peer of from) requests.push(mpi.irecv(peer));
    for (const peer of to) requests.push(mpi.isend(peer, bytes));
    if (requests.length > 0) mpi.waitall(requests);
  }
}

/** Computes, exchanges with its neighbours on a grid, and now and then reduces. */
function stencil(settings: Settings, dimensions: number, work: Work, name: string, bytes: number): Skeleton {
  const grid = Grid.cubic(settings.ranks, dimensions, settings.periodic);
  return (mpi) => {
    const rounds = roundsOf(grid, mpi.rank, settings);
    mpi.iterate((iteration) => {
      mpi.compute(work, name);
      exchange(mpi, rounds, bytes);
      if (settings.allreduce > 0 && (iteration + 1) % settings.allreduce === 0) mpi.allreduce(DOUBLE);
    });
  };
}

const edgeBytes = (cells: number) => DOUBLE * Math.round(Math.sqrt(cells));
const pattern = ['distance', 'offsets', 'oneWay', 'waits', 'periodic', 'allreduce', 'message'] as const;

export const builtIns: Record<string, BuiltIn> = {
  halo: {
    summary: 'compute for a fixed time, then exchange with neighbours in 1, 2 or 3 dimensions',
    uses: ['work', 'dimensions', ...pattern],
    make: (settings) => stencil(settings, settings.dimensions, settings.work, 'compute', settings.message),
  },
  triad: {
    summary: 'the memory-bound STREAM triad, then a halo exchange along a chain',
    uses: ['cells', ...pattern],
    make: (settings) =>
      stencil(
        settings,
        1,
        { flops: 2 * settings.cells, bytes: 4 * DOUBLE * settings.cells },
        'triad',
        settings.message,
      ),
  },
  jacobi: {
    summary: 'a five-point Jacobi sweep on a square of cells for each rank',
    uses: ['cells', 'periodic', 'allreduce'],
    make: (settings) =>
      stencil(
        settings,
        2,
        { flops: 4 * settings.cells, bytes: 3 * DOUBLE * settings.cells },
        'sweep',
        edgeBytes(settings.cells),
      ),
  },
  cg: {
    summary: 'conjugate gradients with a five-point matrix: a halo exchange and two reductions',
    uses: ['cells'],
    make(settings) {
      const { ranks, cells } = settings;
      const grid = Grid.cubic(ranks, 2, false);
      // A row has five values and column indexes, a row pointer, one element read, and one written after a read.
      const product = { flops: 10 * cells, bytes: (5 * 12 + 4 + 3 * DOUBLE) * cells };
      const vectors = (streams: number) => ({ flops: 2 * cells, bytes: streams * DOUBLE * cells });
      const [dot, norm, update] = [vectors(2), vectors(1), vectors(3)];
      return (mpi) => {
        const rounds = roundsOf(grid, mpi.rank, settings);
        mpi.iterate(() => {
          exchange(mpi, rounds, edgeBytes(cells));
          mpi.compute(product, 'spmv');
          mpi.compute(dot, 'dot');
          mpi.allreduce(DOUBLE);
          mpi.compute(update, 'axpy');
          mpi.compute(update, 'axpy');
          mpi.compute(norm, 'dot');
          mpi.allreduce(DOUBLE);
          mpi.compute(update, 'axpy');
        });
      };
    },
  },
  wavefront: {
    summary: 'pipelined sweeps from the four corners of a grid, as in Sweep3D',
    uses: ['work', 'blocks', 'message'],
    make({ ranks, work, blocks, message }) {
      const grid = Grid.cubic(ranks, 2, false);
      const corners = [
        [1, 1],
        [1, -1],
        [-1, -1],
        [-1, 1],
      ];
      return (mpi) => {
        const along = (signs: number[], way: number) =>
          signs.flatMap((sign, axis) => grid.neighbour(mpi.rank, axis, way * sign));
        const sweeps = corners.map((signs): Round => ({ from: along(signs, -1), to: along(signs, 1) }));
        mpi.iterate(() => {
          for (const { from, to } of sweeps) {
            for (let block = 0; block < blocks; block++) {
              for (const peer of from) mpi.recv(peer);
              mpi.compute(work / (corners.length * blocks));
              for (const peer of to) mpi.send(peer, message);
            }
          }
          mpi.allreduce(DOUBLE);
        });
      };
    },
  },
};
