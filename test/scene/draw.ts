import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { LocalSource } from '../../src/shared/figures/local-source';
import { queries } from '../../src/shared/query/registry/queries';
import { channelsOf, hexOf } from '../../src/shared/scene/colours';
import { pointedIn } from '../../src/shared/scene/picking';
import { RowList } from '../../src/shared/scene/row-list';
import { RowLayout } from '../../src/shared/scene/rows';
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
  const ask = (query, parameters) => analysis.query(queries[query], parameters);
  const hints = ask('drawingHints', {});
  const requestOf = (view = {}, request = {}) => ({
    ...{ width: 500, height: 200, pixelRatio: 1, theme: 'light', depths: {}, hints, selection: null, trail: null },
    ...request,
    view: { ...defaultView, range: trace.extent.whole, overlays: noOverlays, ...view },
  });
  const plan = (view, request) => source.composer.scene(requestOf(view, request));
  const draw = (view, request) => source.paint(() => plan(view, request));
  /** The scene with its layout, and what a click on it selects. */
  const show = (view, request) => {
    const { view: whole, width, height, depths, hints } = requestOf(view, request);
    const layout = new RowLayout(new RowList(trace.definitions, whole), whole, depths, hints, height);
    const scene = draw(view, request);
    const click = (x, y) => {
      const pointed = pointedIn(scene, width, layout, x, y);
      return pointed?.kind === 'pixel' ? ask(pointed.query, pointed.pixel) : pointed;
    };
    return { scene, layout, click };
  };
  const overview = () => source.paint(() => source.composer.overview(requestOf()));
  return { source, plan, draw, show, overview, ask, hints, palette: paletteOf('light', {}, hints.costliest) };
}

/** The mean colour of a column of pixels between two heights. */
export function meanColourAt(scene, x, top, bottom) {
  const pixels = Array.from({ length: bottom - top }, (_, y) => colourAt(scene, x, top + y + 0.5));
  return [0, 1, 2].map((channel) => pixels.reduce((sum, pixel) => sum + pixel[channel], 0) / pixels.length);
}

export const hexAt = (scene, x, y) => hexOf(colourAt(scene, x, y).reduce((rgb, channel) => rgb * 256 + channel));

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
