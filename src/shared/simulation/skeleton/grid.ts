import { maxBy, sumOf } from '../../base/lists';

/** All the ways to write `count` as a product of so many factors. */
export function factorisations(count: number, factors: number): number[][] {
  if (factors === 1) return [[count]];
  const small = Array.from({ length: Math.sqrt(count) }, (_, index) => index + 1).filter((size) => count % size === 0);
  const divisors = new Set([...small, ...small.map((size) => count / size).reverse()]);
  return [...divisors].flatMap((size) => factorisations(count / size, factors - 1).map((rest) => [size, ...rest]));
}

/** Ranks on a Cartesian grid. The first axis varies fastest. */
export class Grid {
  readonly ranks: number;

  constructor(
    readonly sizes: number[],
    /** By axis: whether its two edges join. */
    readonly periodic: boolean[],
  ) {
    this.ranks = sizes.reduce((product, size) => product * size, 1);
  }

  /** As near to a cube as the number of ranks allows. */
  static cubic(ranks: number, dimensions: number, periodic: boolean): Grid {
    const sizes: number[] = [];
    for (let left = ranks, axes = dimensions; axes > 0; axes--) {
      let size = Math.ceil(left ** (1 / axes) - 1e-9);
      while (left % size !== 0) size++;
      sizes.push(size);
      left /= size;
    }
    return new Grid(sizes, Array(dimensions).fill(periodic));
  }

  /** For another number of ranks, with the proportions that are nearest to this grid's. */
  resized(ranks: number): Grid {
    const likeness = (sizes: number[]) => -sumOf(sizes, (size, axis) => Math.log(size / this.sizes[axis]) ** 2);
    return new Grid(maxBy(factorisations(ranks, this.sizes.length), likeness), this.periodic);
  }

  coordinatesOf(rank: number): number[] {
    let rest = rank;
    return this.sizes.map((size) => {
      const coordinate = rest % size;
      rest = (rest - coordinate) / size;
      return coordinate;
    });
  }

  /** The rank so many steps away along each axis. Null beyond an open edge, or where the way leads back to the start. */
  rankAt(rank: number, offsets: number[]): number | null {
    let other = 0;
    let stride = 1;
    for (const [axis, own] of this.coordinatesOf(rank).entries()) {
      const size = this.sizes[axis];
      const coordinate = this.periodic[axis] ? (((own + offsets[axis]) % size) + size) % size : own + offsets[axis];
      if (coordinate < 0 || coordinate >= size) return null;
      other += coordinate * stride;
      stride *= size;
    }
    return other === rank ? null : other;
  }

  /** The steps along each axis from one rank to another, the short way round where the edges join. */
  offsetsBetween(rank: number, other: number): number[] {
    const own = this.coordinatesOf(rank);
    return this.coordinatesOf(other).map((coordinate, axis) => {
      const [offset, size] = [coordinate - own[axis], this.sizes[axis]];
      return this.periodic[axis] && 2 * Math.abs(offset) > size ? offset - Math.sign(offset) * size : offset;
    });
  }

  /** One rank along an axis, or none. */
  neighbour(rank: number, axis: number, offset: number): number[] {
    const other = this.rankAt(
      rank,
      this.sizes.map((_, each) => (each === axis ? offset : 0)),
    );
    return other === null ? [] : [other];
  }
}
