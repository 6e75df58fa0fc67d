import { expect, test } from 'vitest';
import { channelsOf } from '../../src/shared/scene/colours';
import { DIMMED } from '../../src/shared/scene/dimming';
import { colourAt, drawer, palette, shareBetween } from '../scene/draw';
import { makeTrace } from '../support/made-trace';

/** Long work, with one short call on rank 1 at its middle. */
function needleAmong(ranks) {
  return makeTrace(
    Array.from({ length: ranks }, (_, rank) => (r) => {
      r.call('work', 0, 1e7, () => rank === 1 && r.call('MPI_Probe', 5_010_000, 5_010_010));
    }),
  );
}

test('a match keeps its colour and the rest fades, in rows and in lanes', async () => {
  const trace = needleAmong(2);
  const colourOf = (name) => palette.region(trace.definitions.regions.find((region) => region.name === name));
  const view = { range: { from: 5_009_990, to: 5_010_020 }, unfolded: [1], rowHeight: 44 };
  const scene = await drawer(trace).draw(view, { search: 'probe', depths: { 1: 2 } });
  const [row0, row1, outerLane, innerLane] = [20, 60, 95, 112].map((y) => colourAt(scene, 250, y));
  for (const pixel of [row1, innerLane]) expect(pixel).toEqual(channelsOf(colourOf('MPI_Probe')));
  const faded = [row0, outerLane, colourAt(scene, 50, 60)];
  const grounds = [palette.track, palette.background, palette.track];
  for (const [at, pixel] of faded.entries())
    expect(shareBetween(pixel, grounds[at], colourOf('work'))).toBeCloseTo(DIMMED, 1);
});

test.each([2, 2000])('one call of a millionth of the run can be seen among %i ranks', async (ranks) => {
  const { strips } = await drawer(needleAmong(ranks)).draw({}, { search: 'probe' });
  const inked = [];
  for (let pixel = 0; pixel < strips.pixels.length / 4; pixel++) {
    const colour = [...strips.pixels.subarray(pixel * 4, pixel * 4 + 3)];
    if (shareBetween(colour, palette.background, palette.selection) > 0.6) inked.push(pixel % strips.columns);
  }
  expect(inked.length).toBeGreaterThan(0);
  for (const column of inked) expect(column / strips.columns).toBeCloseTo(0.5, 1);
});
