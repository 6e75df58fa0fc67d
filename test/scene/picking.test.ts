import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { prerequisites } from '../../src/shared/analysis/runner/layer-input';
import { timelineQueries } from '../../src/shared/query/timeline';
import { makeTrace } from '../support/made-trace';
import { makeOtf2, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { drawer, hexAt, noOverlays } from './draw';

const unit = fc.integer({ min: 0, max: 9999 }).map((value) => value / 10_000);
const anyView = fc.record({
  zoom: unit,
  place: unit,
  rowHeight: fc.constantFrom(null, 0.4, 1.5, 5, 7, 13.3, 30, 90),
  pixelRatio: fc.constantFrom(1, 1.5, 2),
  isUnfolded: fc.boolean(),
  points: fc.array(fc.tuple(unit, unit), { minLength: 40, maxLength: 40 }),
});

/** Wherever a pixel has the pure colour of a function or of waiting, a click selects such a call, there and on that row. */
function expectClicksToMatch(trace, numRuns) {
  const { show, ask, palette } = drawer(trace);
  const { regions } = trace.definitions;
  const pure = new Set([palette.wait, ...regions.map(palette.region)]);
  const { from, to } = trace.extent.main;
  let checked = 0;
  const matches = ({ zoom, place, rowHeight, pixelRatio, isUnfolded, points }) => {
    const span = (to - from) / 3000 ** zoom;
    const range = { from: from + (to - from - span) * place, to: from + (to - from - span) * place + span };
    const unfolded = isUnfolded ? [0] : [];
    const { scene, layout, click } = show(
      { range, rowHeight, unfolded, overlays: { ...noOverlays, waits: true } },
      { pixelRatio, height: 300, depths: ask('callDepths', { locations: unfolded }) },
    );
    const { top, bottom } = scene.strips;
    for (const [across, down] of points) {
      const strip = Math.floor(down * top.length);
      const [x, y] = [across * 500, (top[strip] + bottom[strip]) / 2];
      const colour = hexAt(scene, x, y);
      if (!pure.has(colour)) continue;
      const selected = click(x, y);
      const call = ask('callDetails', selected);
      if (colour === palette.wait) expect(call.waits).not.toEqual([]);
      else expect(palette.region(regions[call.region])).toBe(colour);
      const time = range.from + across * span;
      expect((Math.max(call.start - time, time - call.end) / span) * 500).toBeLessThan(10);
      const row = layout.rows.rowOf[selected.location];
      expect(Math.max(layout.top(row) - y, y - layout.bottom(row))).toBeLessThan(1);
      checked++;
    }
  };
  fc.assert(fc.property(anyView, matches), { seed: 1, numRuns, endOnFailure: true });
  expect(checked).toBeGreaterThan(5 * numRuns);
}

describe.skipIf(sharedIsMissing)('the call that is drawn at a pixel is the one that a click selects', () => {
  test('in LAMMPS', async () => expectClicksToMatch(await openTrace(recorded('scorep-lammps')), 60));
  test('on GPUs', async () => expectClicksToMatch(await openTrace(publicTrace('gpu/dlrm')), 40));
  test('in rows that are drawn from summaries', async () => {
    const { trace } = await makeOtf2('--ranks 4 --iterations 300 --kernels 300 --functions 6 --delay 2:100:30000000');
    expectClicksToMatch(trace, 30);
  });

  test('and one straggler among 2,048 ranks is hit from two pixels away', async () => {
    const { trace } = await makeOtf2('--ranks 2048 --iterations 20 --allreduce 1 --delay 1500:10:5000000');
    const { show } = drawer(trace);
    for (const criticalPath of [false, true]) {
      const view = { range: trace.extent.main, overlays: { ...noOverlays, waits: true, criticalPath } };
      const { layout, click } = show(view, { height: 350 });
      const y = Math.floor(layout.yOf(1500)) + 0.5;
      expect([-2, 0, 2].map((off) => click(270, y + off).location)).toEqual([1500, 1500, 1500]);
      expect(click(270, y + 6).location).toBeGreaterThan(1520);
    }
  }, 30_000);
});

test('an arrow takes a click only where it is drawn firmly', () => {
  const trace = makeTrace([
    (r) => {
      for (let at = 0; at < 4000; at += 10) r.send(at, at + 1, 1);
    },
    (r) => {
      for (let at = 0; at < 4000; at += 10) r.receive(at + 1, at + 9, 0);
    },
  ]);
  const { show } = drawer(trace);
  const kindsAt = (to) => {
    const { scene, click } = show({ range: { from: 0, to }, overlays: { ...noOverlays, messages: true } });
    expect(scene.legend.map(({ label }) => label)).toContain('Message');
    return [...new Set(Array.from({ length: 500 }, (_, x) => click(x + 0.5, 125)?.kind ?? 'call'))].sort();
  };
  expect([kindsAt(100), kindsAt(800)]).toEqual([['call', 'message'], ['call']]);
});

test('a tooltip and the colours need no layer of the analysis', () => {
  const { callAtPixel, callAt, drawingHints, callDetails } = timelineQueries;
  const waitsFor = (query) => prerequisites(query, { clockCorrection: false }).length > 0;
  expect([callAtPixel, callAt, drawingHints, callDetails].map(waitsFor)).toEqual([false, false, false, true]);
});
