import { differenceCiede2000, filterDeficiencyDeuter, oklch } from 'culori';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addPathTotals, emptyTotals, sumByRegion } from '../../src/shared/index/path-totals';
import { drawingHints } from '../../src/shared/query/timeline/drawing-hints';
import { isStep } from '../../src/shared/trace/devices';
import { classifyRegion } from '../../src/shared/trace/regions';
import { locationsIn } from '../../src/shared/trace/scope';
import { colouredLike } from '../../src/shared/view/hints';
import { paletteOf } from '../../src/shared/view/palette';
import { openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';

const themes = ['light', 'dark'];
const [difference, deuteranopia] = [differenceCiede2000(), filterDeficiencyDeuter(1)];
const overlaysOf = (palette) =>
  ['background', 'wait', 'wave', 'criticalPath', 'message', 'collective'].map((ink) => palette[ink]);

/** The pairs that are too alike: among `colours`, and between those and `others`. */
const clashes = (colours, others = []) =>
  colours.flatMap((a, at) =>
    [...colours.slice(0, at), ...others]
      .filter((b) => difference(a, b) < 15 || difference(deuteranopia(a), deuteranopia(b)) < 8)
      .map((b) => [a, b]),
  );

/** From crimson to brick. */
const isRed = (colour) => (oklch(colour).h + 10) % 360 < 60;

function eightCostliest(trace) {
  const { regions } = trace.definitions;
  const totals = emptyTotals(trace.callTree);
  for (const location of locationsIn(trace.definitions, {})) addPathTotals(trace, location, trace.extent.main, totals);
  const { exclusive } = sumByRegion(trace.callTree, regions.length, totals.exclusive);
  const ranked = [...regions.keys()].filter((at) => exclusive[at] > 0).sort((a, b) => exclusive[b] - exclusive[a]);
  return [...new Map(ranked.map((at) => [regions[at].name, regions[at]])).values()].slice(0, 8);
}

describe.skipIf(sharedIsMissing)('on real traces', () => {
  test.each([
    recorded('scorep-lammps'),
    recorded('eztrace-lammps-slab/before'),
    recorded('torch-gloo-pipeline'),
    publicTrace('otf2/casita-jacobi-cuda-hybrid'),
    publicTrace('otf2/casita-cloverleaf-openacc'),
    publicTrace('gpu/dlrm'),
    publicTrace('gpu/qwen-h100.json.gz'),
    publicTrace('gpu/timeline-AR.json.gz'),
    publicTrace('paraver/pypop-epoch-mpi/epoch_4proc.prv.gz'),
  ])('the eight costliest functions differ from each other and from the overlays: %s', async (path) => {
    const trace = await openTrace(path);
    const functions = eightCostliest(trace);
    expect(functions).toHaveLength(8);
    for (const theme of themes) {
      const palette = paletteOf(theme, {}, drawingHints.run({ trace }, {}).costliest);
      expect(clashes(functions.map(palette.region), overlaysOf(palette))).toEqual(
        // The profiler's step alone is meant to fade into the background.
        functions.filter(isStep).map((step) => [palette.region(step), palette.background]),
      );
      expect(functions.filter((region) => region.paradigm === 'mpi' && !isRed(palette.region(region)))).toEqual([]);
    }
  });
});

const kinds = [
  ...['Send', 'Wait', 'Allreduce', 'Comm_rank'].map((name) => classifyRegion(`MPI_${name}`)),
  ...['work', '!$omp barrier', 'cudaLaunchKernel', 'cudaMemcpy'].map((name) => classifyRegion(name)),
  { paradigm: 'gpu', role: 'kernel' },
  { paradigm: 'ccl', role: 'collective' },
  { paradigm: 'io', role: 'function' },
  { paradigm: 'measurement', role: 'flush' },
];
const named = (regions) => regions.map((region, at) => ({ ...region, name: `function ${at}` }));

test.each(themes)('any eight functions get colours that differ, in the %s theme', (theme) => {
  const fewKinds = fc.subarray(kinds, { minLength: 1 });
  const eight = fewKinds.chain((some) => fc.array(fc.constantFrom(...some), { minLength: 8, maxLength: 8 }));
  const differ = (regions) => {
    const palette = paletteOf(theme, {}, regions);
    expect(clashes(regions.map(palette.region), overlaysOf(palette))).toEqual([]);
  };
  fc.assert(fc.property(eight.map(named), differ), { seed: 1, numRuns: 400 });
});

test.each(themes)('kinds of calls differ also without a colour of their own, in the %s theme', (theme) => {
  const { region } = paletteOf(theme, {}, []);
  const mpi = ['MPI_Isend', 'MPI_Waitall', 'MPI_Bcast'].map((name) => region(classifyRegion(name)));
  expect([clashes(mpi), mpi.every(isRed)]).toEqual([[], true]);
  const onDevice = named([kinds[8], kinds[9], { paradigm: 'gpu', role: 'transfer' }]);
  expect(clashes(onDevice.map(region))).toEqual([]);
  expect(clashes(onDevice.map(paletteOf(theme, {}, onDevice).region))).toEqual([]);
});

test.each(themes)('a costly call and a lesser one of its kind do not look alike, in the %s theme', (theme) => {
  const mpi = (names) => names.split(' ').map((name) => classifyRegion(`MPI_${name}`));
  const costliest = mpi('Send Wait Allreduce Comm_dup Recv Bcast Waitall Reduce');
  const { region } = paletteOf(theme, {}, costliest);
  for (const lesser of mpi('Isend Waitany Barrier Comm_rank').map(region))
    for (const costly of costliest.map(region)) expect(difference(lesser, costly)).toBeGreaterThan(12);
});

test.each(themes)('sleeping threads and profiler steps look almost empty, in the %s theme', (theme) => {
  const inactive = [classifyRegion('ProfilerStep'), classifyRegion('Idle', { paradigm: 'user', role: 'idle' })];
  const work = classifyRegion('work');
  for (const costliest of [undefined, [], [...inactive, work]]) {
    const { region, track } = paletteOf(theme, {}, costliest);
    for (const each of inactive) expect(difference(region(each), track)).toBeLessThan(8);
  }
  for (const other of named(kinds))
    expect(paletteOf(theme, {}, [...inactive, other]).region(other)).toBe(paletteOf(theme).region(other));
});

test("a second run takes the first run's colours, and the user's own come before both", () => {
  const [a, b, c] = named([kinds[4], kinds[4], kinds[4]]);
  const first = paletteOf('light', {}, [a, b]);
  const { costliest } = colouredLike({ costliest: [a, b] }, { costliest: [c, b, a] });
  const second = paletteOf('light', { [b.name]: '#123456' }, costliest);
  expect([a, b].map(second.region)).toEqual([first.region(a), '#123456']);
  expect(clashes([second.region(c)], [a, b].map(first.region))).toEqual([]);
});
