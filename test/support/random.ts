import { mixBits } from '../../src/shared/base/numbers';

/** A seeded source of numbers in [0, 1), with `below(n)` for whole ones. */
export function seededRandom(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    return (mixBits(state) >>> 0) / 2 ** 32;
  };
  return Object.assign(next, { below: (count) => Math.floor(next() * count) });
}
