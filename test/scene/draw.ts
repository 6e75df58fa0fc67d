import { Analysis } from '../../src/shared/analysis/analysis';
import { CellWriter } from '../../src/shared/index/cells';
import { readEventTile } from '../../src/shared/index/event-tiles';
import { readSummaryTile } from '../../src/shared/index/summaries';
import { queries } from '../../src/shared/query/queries';
import { channelsOf } from '../../src/shared/scene/colours';
import { Composer, paintFully } from '../../src/shared/scene/composer';
import { paletteOf } from '../../src/shared/scene/palette';
import { keyOfNeed, SceneSource } from '../../src/shared/scene/source';
import { defaultView } from '../../src/shared/scene/view';

export const palette = paletteOf('light');
export const noOverlays = { waits: false, waves: false, criticalPath: false, messages: false, collectives: false };

/** Draws a trace in memory, as the window does with the engine's help. `answers` stand in for queries. */
export function drawer(trace, answers = {}, options = {}) {
  const analysis = new Analysis(trace, options);
  const writer = new CellWriter(trace.definitions.regions);
  const loaded = new Map();
  const chunkOf = (key) => {
    const info = trace.manifest.blocks[key.block];
    const { block, store } = trace.byLocation[info.firstLocation];
    if (key.kind === 'directory') return store.read(info.directory.offset, info.directory.length);
    if (key.kind === 'events') return readEventTile(block, store, key.tile);
    return new Uint8Array(readSummaryTile(info, block, store, key.level, key.x, writer).buffer);
  };
  const answerTo = ({ query, parameters }) => answers[query] ?? analysis.query(queries[query], parameters);
  const load = (need) => loaded.set(keyOfNeed(need), need.chunk ? chunkOf(need.chunk) : answerTo(need));
  const source = new SceneSource(trace.manifest, (need) => loaded.get(keyOfNeed(need)));
  source.addBlocks(trace.manifest.blocks);
  const composer = new Composer(source);
  const draft = (view = {}, request = {}) =>
    composer.scene({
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
  return { draft, draw: (view, request) => paintFully(() => draft(view, request), load) };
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
