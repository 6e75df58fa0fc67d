import { describe, expect, test } from 'vitest';
import { channelsOf } from '../../src/shared/scene/colours';
import { makeTrace } from '../support/made-trace';
import { colourAt, drawer, meanColourAt, noOverlays, palette, shareBetween } from './draw';

const [work, mpi] = [palette.group('Computation'), palette.group('MPI')];
const byGroup = { colourBy: { by: 'group' } };
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const across = (scene, y, width = 500) => Array.from({ length: width }, (_, x) => colourAt(scene, x + 0.5, y));

describe('1 µs of work alternating with 9 µs of waiting', () => {
  const rounds = 20_000;
  const repeat = (step) => (r) => {
    for (let round = 0; round < rounds; round++) step(r, round * 10_000);
  };
  const { draw } = drawer(
    makeTrace(
      [
        repeat((r, at) => {
          r.call('work', at, at + 1000);
          r.receive(at + 1000, at + 10_000, 1);
        }),
        repeat((r, at) => {
          r.call('work', at, at + 10_000);
          r.send(at + 10_000, at + 10_000, 0);
        }),
      ],
      { ticksPerSecond: 1e9 },
    ),
  );

  test.each([
    [rounds, 30],
    [rounds, 2],
    [5000, 30],
    [1300, 2],
    [500, 30],
    [70, 30],
    [70, 2],
    [1, 30],
  ])('looks nine tenths waiting over %i rounds in a row of %i pixels', async (shown, rowHeight) => {
    const view = {
      ...byGroup,
      rowHeight,
      range: { from: 0, to: shown * 10_000 },
      overlays: { ...noOverlays, waits: true },
    };
    const scene = draw(view);
    const pixels = Array.from({ length: 500 }, (_, x) => meanColourAt(scene, x + 0.5, 0, Math.min(rowHeight, 28)));
    const shares = pixels.map((pixel) => shareBetween(pixel, work, palette.wait));
    expect(Math.abs(mean(shares) - 0.9)).toBeLessThan(0.025);
    // The last cell, and so the last bar, reaches beyond the end of the run.
    if (shown >= 5000) for (const share of shares.slice(0, -7)) expect(Math.abs(share - 0.9)).toBeLessThan(0.025);
  });
});

describe('many ranks in a pixel', () => {
  const ranks = (count, worksUntil) =>
    makeTrace(
      Array.from({ length: count }, (_, rank) => (r) => {
        r.call('work', 0, worksUntil(rank));
        r.call('MPI_Wait', worksUntil(rank), 4000);
      }),
    );
  const column = async (trace, x) => {
    const scene = await drawer(trace).draw(byGroup, { width: 100, height: 600 });
    return Array.from({ length: 600 }, (_, y) => shareBetween(colourAt(scene, x, y + 0.5), mpi, work));
  };

  test('one straggler among 4,096 in 600 pixels takes most of its pixel, and no other', async () => {
    const shares = await column(
      ranks(4096, (rank) => (rank === 2500 ? 3000 : 1000)),
      50,
    );
    const line = Math.floor((2500.5 / 4096) * 600);
    expect(shares[line]).toBeGreaterThan(0.7);
    expect(Math.max(...shares.toSpliced(line, 1))).toBeLessThan(0.01);
  });

  test('a fifth of the ranks working looks like a fifth', async () => {
    expect(
      mean(
        await column(
          ranks(4096, (rank) => (rank % 5 === 0 ? 3000 : 1000)),
          50,
        ),
      ),
    ).toBeCloseTo(0.2, 2);
  });
});

describe('rows', () => {
  const stairs = makeTrace(
    Array.from({ length: 40 }, (_, rank) => (r) => {
      r.call('work', 0, 1000 * (rank + 1));
      r.call('MPI_Wait', 1000 * (rank + 1), 50_000);
    }),
  );
  const workEnd = (scene, y) => across(scene, y).findIndex((pixel) => shareBetween(pixel, work, mpi) > 0.5);

  test.each([2, 5, 20])('of %i pixels follow the order, the filter and the pins', async (rowHeight) => {
    const order = { by: 'list', ranks: [35, 7, 2], label: '' };
    const scene = await drawer(stairs).draw({ ...byGroup, rowHeight, order, ranks: [2, 3, 35], pinned: [20] });
    const ends = scene.strips.top.map((top) => Math.round(workEnd(scene, top + 0.5) / 10) - 1);
    expect(ends).toEqual([20, 35, 2, 3]);
  });

  test.each([2, 5, 20])('of %i pixels are drawn on their corrected clocks', async (rowHeight) => {
    const first = new Int32Array(41).fill(2).fill(0, 0, 2);
    const viewerClocks = {
      length: 2,
      first,
      raw: Float64Array.of(0, 4000),
      corrected: Float64Array.of(10_000, 18_000),
    };
    const scene = await drawer(stairs, { viewerClocks }).draw({ ...byGroup, rowHeight });
    expect(Math.abs(workEnd(scene, 0.5) - 10)).toBeLessThanOrEqual(1);
    expect(colourAt(scene, 90, rowHeight + 0.5)).toEqual(channelsOf(palette.track));
    expect(shareBetween(colourAt(scene, 137, rowHeight + 0.5), work, mpi)).toBe(0);
    expect(shareBetween(colourAt(scene, 143, rowHeight + 0.5), work, mpi)).toBe(1);
  });

  test('show a coarser level while the right one is missing', async () => {
    const { draw, plan } = drawer(stairs);
    expect(plan({ rowHeight: 5 }).covered).toBe(false);
    await draw({ ...byGroup, rowHeight: 5 });
    const zoomed = plan({ ...byGroup, rowHeight: 5, range: { from: 30_000, to: 35_000 } });
    const scene = zoomed.paint();
    expect([zoomed.missing.length > 0, zoomed.covered]).toEqual([true, true]);
    expect(Math.abs(workEnd(scene, 32 * 5 + 1) - 300)).toBeLessThan(8);
  });

  test('unfold into their call stacks, and mark what never finished', async () => {
    const trace = makeTrace([
      (r) => {
        r.builder.at(0).enter(r.regionOf('main'));
        r.call('solve', 100, 400, () => r.call('MPI_Wait', 200, 300));
        r.builder.at(500);
      },
    ]);
    const scene = await drawer(trace).draw({ rowHeight: 20, unfolded: [0] }, { depths: { 0: 3 } });
    const lanes = scene.labels
      .filter(({ y }) => y > 20)
      .map(({ text, x, y }) => [text, Math.round(x), Math.ceil((y - 20) / 17)]);
    expect(lanes).toEqual([
      ['main', 4, 1],
      ['solve', 104, 2],
      ['MPI_Wait', 204, 3],
    ]);
    expect(scene.legend.map(({ label }) => label)).toContain('Unfinished or suspended');
  });

  test('take the colours of a counter', async () => {
    const define = ({ counters }) => counters.push({ name: 'flops', unit: '#', accumulated: true });
    const sampled = (r) => {
      r.builder.at(0).enter(r.regionOf('main'));
      for (const [time, value] of [
        [0, 0],
        [250, 250],
        [500, 2750],
      ])
        r.builder.at(time).sample(0, value);
      r.builder.leave();
    };
    const scene = await drawer(makeTrace([sampled], { define })).draw({ colourBy: { by: 'counter', counter: 0 } });
    const shares = [100, 400].map((x) => shareBetween(colourAt(scene, x, 5), palette.counterLow, palette.counterHigh));
    expect(shares).toEqual([expect.closeTo(0, 1), expect.closeTo(1, 1)]);
    expect(scene.legend[0].label).toBe('flops: 1 to 10 #/s');
  });
});

test('a 512-rank all-to-all is one bundle that counts every message', async () => {
  const peers = [...Array(512).keys()];
  const trace = makeTrace(
    peers.map((rank) => (r) => {
      for (const peer of peers) if (peer !== rank) r.send(peer, peer + 1, peer);
      for (const peer of peers) if (peer !== rank) r.receive(600 + peer, 601 + peer, peer);
    }),
  );
  const selection = { kind: 'message', location: 3, send: 100 };
  const scene = await drawer(trace).draw({ overlays: { ...noOverlays, messages: true } }, { selection });
  expect(scene.notes.labels.map(({ text }) => text)).toEqual(['261,632 messages: too dense to draw']);
  expect(scene.shapes.length).toBeLessThan(20);
}, 30_000);
