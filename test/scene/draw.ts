import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { LocalSource } from '../../src/shared/figures/local-source';
import { queries } from '../../src/shared/query/registry/queries';
import { channelsOf } from '../../src/shared/scene/colours';
import { paletteOf } from '../../src/shared/view/palette';
import { defaultView } from '../../src/shared/view/view';

export const palette = paletteOf('light');
export const noOverlays = { waits: false, waves: false, criticalPath: false, messages: false, collectives: false };

/** Draws a trace in memory, as the window does with the engine's help. `answers` stand in for queries. */
export function drawer(trace, answers = {}, options = {}) {
  const analysis = new Analysis(trace, options);
  const source = new LocalSource(
    trace,
    (query, parameters) => answers[query] ?? analysis.query(queries[query], parameters),
  );
  const plan = (view = {}, request = {}) =>
    source.composer.scene({
      ...{
        width: 500,
        height: 200,
        pixelRatio: 1,
        theme: 'light',
        depths: {},
        selection: null,
        trail: null,
        ...request,
      },
      view: { ...defaultView, range: trace.extent.whole, overlays: noOverlays, ...view },
    });
  return { plan, draw: async (view, request) => source.paint(() => plan(view, request)) };
}

export function colourAt({ strips: { columns, left, right, top, bottom, pixels } }, x, y) {
  const strip = top.findIndex((top, strip) => top <= y && y < bottom[strip]);
  const at = (strip * columns + Math.floor(((x - left) / (right - left)) * columns)) * 4;
  return [...pixels.subarray(at, at + 3)];
}

/** How far a pixel lies on the way from one colour to another. */
export function shareBetween(pixel, from, to) {
  const [a, b] = [channelsOf(from), channelsOf(to)];
  const along = (point) => point.reduce((sum, channel, at) => sum + (channel - a[at]) * (b[at] - a[at]), 0);
  return along(pixel) / along(b);
}
