import { describe, expect, test } from 'vitest';
import { rgbOf } from '../../src/shared/scene/colours';
import { ShapeKind } from '../../src/shared/scene/shapes';
import { makeTrace } from '../support/made-trace';
import { drawer, noOverlays, palette } from './draw';

function shapesOf({ shapes }, colour, kind = ShapeKind.line) {
  return [...shapes.colour.keys()]
    .filter((shape) => shapes.colour[shape] === rgbOf(colour) && shapes.kind[shape] === kind)
    .map((shape) => [shapes.x0, shapes.y0, shapes.x1, shapes.y1].map((column) => Math.round(column[shape])));
}

const busy = (ranks) => makeTrace(Array.from({ length: ranks }, () => (r) => r.call('work', 0, 500)));

describe('a wave on a 4 × 4 grid', () => {
  const hopOf = (rank) => (rank % 4) + (rank >> 2);
  const byHops = [...Array(16).keys()].sort((a, b) => hopOf(a) - hopOf(b));
  const rank = Int32Array.from(byHops.slice(1));
  const front = {
    length: 15,
    rank,
    location: rank,
    hop: rank.map(hopOf),
    time: Float64Array.from(rank, (rank) => 100 + 20 * hopOf(rank)),
  };
  const wave = {
    rank: 0,
    location: 0,
    start: 50,
    end: 100,
    amplitude: 50,
    front,
    hopsPerSecond: 50,
    ranksPerSecond: null,
  };
  const { draw } = drawer(busy(16), { waveMarks: [wave] });
  const joins = async (order) => {
    const scene = await draw({ order, rowHeight: 10, overlays: { ...noOverlays, waves: true } });
    expect(scene.notes.labels.map(({ text }) => text)).toEqual(['Wave from rank 0 · 50 hops/s']);
    return shapesOf(scene, palette.waveFront).filter(([, y0, , y1]) => y0 !== y1);
  };

  test('breaks between the lines of the grid in rank order', async () => {
    expect(await joins({ by: 'rank' })).toHaveLength(11);
  });

  test('is one line that never turns back when rows are ordered by hops', async () => {
    const segments = await joins({ by: 'list', ranks: byHops, label: 'hops' });
    expect(segments).toHaveLength(14);
    for (const [x0, , x1] of segments) expect(x1).toBeGreaterThanOrEqual(x0);
  });
});

test('a trail points from each cause to its effect, and names the current stretch', async () => {
  const stretches = [
    { location: 2, from: 200, to: 300, label: 'waited' },
    { location: 0, from: 100, to: 300, label: 'computed' },
  ];
  const scene = await drawer(busy(3)).draw({ rowHeight: 10 }, { trail: { label: 'Causes', stretches, current: 1 } });
  expect(shapesOf(scene, palette.selection, ShapeKind.head)).toEqual([[300, expect.any(Number), 300, 25]]);
  expect(scene.notes.labels.map(({ text }) => text)).toEqual(['computed']);
});

test('a message that arrives before it is sent is flagged, and one that only passes through the view is clipped', async () => {
  const trace = makeTrace([(r) => r.send(4e9, 5e9, 1), (r) => r.receive(0, 1e9, 0)]);
  const { draw } = drawer(trace, {}, { clockCorrection: false });
  const scene = await draw({
    rowHeight: 20,
    range: { from: 2.5e9, to: 2.5e9 + 1 },
    overlays: { ...noOverlays, messages: true },
  });
  expect(shapesOf(scene, palette.backwards)).toEqual([[540, 20, -40, 20]]);
  expect(scene.legend.map(({ label }) => label)).toContain('Received before sent');
});
