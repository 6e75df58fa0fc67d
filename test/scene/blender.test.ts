import { expect, test } from 'vitest';
import { Blender, workOfSample } from '../../src/shared/scene/blender';
import { Colouring, channelsOf } from '../../src/shared/scene/colours';
import { Line, resampleShares } from '../../src/shared/scene/line';
import { defaultView } from '../../src/shared/view/view';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';

const { regions } = randomProgram(1).trace.definitions;
const colouring = new Colouring(regions, 'light', defaultView, regions);
const tints = [colouring.palette.wave, colouring.palette.wait];
const CELLS = 400;

/** Runs of equal cells. Some are empty, some a little over full, and some wait far longer than they are in a runtime. */
function randomRow(random) {
  const [words, waits] = [new Int32Array(2 * CELLS), tints.map(() => new Uint8Array(CELLS))];
  const wordOf = (kind, share) => {
    const choices = [...regions.keys()].filter((region) => colouring.kinds[region] === kind);
    return share && (choices[random.below(choices.length)] << 8) | share;
  };
  for (let cell = 0; cell < CELLS; ) {
    const work = [0, 255, random.below(256)][random.below(3)];
    const runtime = [0, 255 - work, Math.min(255, 256 - work), random.below(256 - work)][random.below(4)];
    const pair = [wordOf(0, work), wordOf(1, runtime)];
    const shares = tints.map(() => [0, random.below(runtime + 1), runtime, 255][random.below(4)]);
    for (const end = Math.min(CELLS, cell + 1 + random.below(2) * random.below(8)); cell < end; cell++) {
      words.set(pair, 2 * cell);
      for (const [tint, share] of shares.entries()) waits[tint][cell] = share;
    }
  }
  return { words, waits };
}

test.each([
  ['one cell in a column', 0, 1],
  ['shifted cells', 0.37, 1],
  ['more cells than columns', 0.2, 1.7],
  ['fewer cells than columns', 0.5, 0.3],
])('thin rows get the colours of a line, with %s', (_, start, step) => {
  const columns = 200;
  const edges = Float64Array.from({ length: columns + 1 }, (_, column) => start + column * step);
  let [compared, unlike] = [0, 0];
  for (let seed = 0; seed < 20; seed++) {
    const { words, waits } = randomRow(seededRandom(seed));
    const areas = [0, 1].map(() => new Float64Array(regions.length));
    const [line, blender] = [new Line(columns, colouring, areas[0]), new Blender(columns, colouring, tints, areas[1])];
    const [expected, samples, shares] = [new Int32Array(columns), new Int32Array(columns), new Float32Array(columns)];
    line.addCells(words, edges);
    blender.begin(samples);
    for (const [tint, cells] of waits.entries()) {
      resampleShares(cells, edges, shares);
      line.tint(shares, channelsOf(tints[tint]));
      blender.addWaiting(tint, cells, edges);
    }
    line.write(expected);
    blender.addCells(words, edges);
    for (const [column, sample] of samples.entries()) {
      const errors = [0, 8, 16].map((shift) => ((sample >> shift) & 255) - ((expected[column] >> shift) & 255));
      errors.push(workOfSample(sample) - 255 * line.workShare(column));
      compared++;
      if (errors.some((error) => Math.abs(error) > 3)) unlike++;
    }
    for (const [region, area] of areas[0].entries()) expect(areas[1][region]).toBeCloseTo(area, 6);
  }
  // Rounding can tip a column over the share from which waiting is taken to lie in work.
  expect(unlike).toBeLessThanOrEqual(step === 1 && start === 0 ? 0 : compared / 200);
});
