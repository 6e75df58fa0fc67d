/** Ranks on a Cartesian grid that is as near to a cube as their number allows. The first axis varies fastest. */
export class Grid {
  readonly sizes: number[] = [];

  constructor(
    ranks: number,
    dimensions: number,
    private readonly periodic: boolean,
  ) {
    for (let left = ranks, axes = dimensions; axes > 0; axes--) {
      let size = Math.ceil(left ** (1 / axes) - 1e-9);
      while (left % size !== 0) size++;
      this.sizes.push(size);
      left /= size;
    }
  }

  /** One rank, or none beyond an open edge or where the way leads back to the start. */
  neighbour(rank: number, axis: number, offset: number): number[] {
    const stride = this.sizes.slice(0, axis).reduce((product, size) => product * size, 1);
    const size = this.sizes[axis];
    const own = Math.floor(rank / stride) % size;
    const other = this.periodic ? (((own + offset) % size) + size) % size : own + offset;
    return other >= 0 && other < size && other !== own ? [rank + (other - own) * stride] : [];
  }
}
