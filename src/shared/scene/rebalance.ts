import { clamp } from '../base/numbers';
import { RUNTIME, WORK } from '../index/cells';
import type { FunctionMix } from '../query/timeline/function-mixes';
import type { Ticks } from '../trace/definitions';
import type { Colouring } from './colours';
import type { ColumnShares } from './column-shares';

/** A colour with no more than this of its area too much is left alone, so that its long calls stay solid. */
const TOLERATED_EXCESS = 0.04;

/** `wanted` is by swatch, in any unit. Colours with too much area give to those with too little, column by column. */
function rebalancePart(
  shares: ColumnShares,
  colours: number[],
  wanted: Map<number, number>,
  first: number,
  end: number,
): void {
  const areaOf = (colour: number) =>
    shares
      .planeOf(colour)
      .subarray(first, end)
      .reduce((sum, share) => sum + share, 0);
  const areas = colours.map(areaOf);
  const scale = areas.reduce((a, b) => a + b, 0) / colours.reduce((sum, colour) => sum + (wanted.get(colour) ?? 0), 0);
  if (!(scale > 0 && scale < Infinity)) return;
  const lacks = colours.map((colour, at) => (wanted.get(colour) ?? 0) * scale - areas[at]);
  const lacking = lacks.reduce((sum, lack) => sum + Math.max(0, lack), 0);
  const freed = new Float32Array(end - first);
  for (const [at, colour] of colours.entries()) {
    const excess = -lacks[at] / areas[at];
    if (!(excess > TOLERATED_EXCESS)) continue;
    const plane = shares.planeOf(colour);
    for (let column = first; column < end; column++) {
      freed[column - first] += plane[column] * excess;
      plane[column] *= 1 - excess;
    }
  }
  for (const [at, colour] of colours.entries()) {
    const plane = shares.planeOf(colour);
    for (let column = first; column < end && lacks[at] > 0; column++)
      plane[column] += (freed[column - first] * lacks[at]) / lacking;
  }
}

/**
 * Summaries give all of a cell's work to its main function, and likewise for the runtimes. This hands the other
 * functions their true time, part by part, out of the cells whose main function was given too much.
 */
export function rebalance(
  shares: ColumnShares,
  { swatches, swatchOf }: Colouring,
  mix: FunctionMix,
  columnOf: (time: Ticks) => number,
): void {
  for (let row = 0, next = 0; row < mix.length; row = next) {
    const [first, end] = [mix.from[row], mix.to[row]].map((time) =>
      clamp(Math.round(columnOf(time)), 0, shares.columns),
    );
    const wanted = new Map<number, number>();
    for (; next < mix.length && mix.from[next] === mix.from[row]; next++) {
      const swatch = swatchOf[mix.region[next]];
      wanted.set(swatch, (wanted.get(swatch) ?? 0) + mix.ticks[next]);
      const { areas } = shares;
      areas[mix.region[next]] += (mix.ticks[next] / (mix.to[row] - mix.from[row])) * (end - first);
    }
    const colours = [...new Set([...shares.used, ...wanted.keys()])];
    for (const kind of first < end ? [WORK, RUNTIME] : []) {
      const ofKind = colours.filter((colour) => swatches[colour].isRuntime === (kind === RUNTIME));
      if (ofKind.length > 1) rebalancePart(shares, ofKind, wanted, first, end);
    }
  }
}
