import { maxOf } from '../base/lists';
import { RUNTIME, WORK } from '../index/cells';
import type { Ticks, TimeRange } from '../trace/definitions';
import { shownRanks } from '../view/shown-ranks';
import { Load } from './load';
import { waitingLayers } from './share-layers';
import type { Stage } from './stage';
import { gridOfCells, levelFor, SummaryRows } from './summary-rows';

/** What the shown ranks do over the whole run, as shares of the most that they are ever busy. Each series includes those before it. */
export interface Overview {
  range: TimeRange;
  series: { colour: string; shares: Float32Array }[];
  /** Moments to point out, such as where waves start. */
  marks: { time: Ticks; colour: string }[];
  /** For equal parts of the whole run: 1 where the search has a match. */
  matches: { parts: Uint8Array; colour: string } | null;
}

/** More would be spikes that nobody can read. */
const MOST_CELLS = 600;

export function planOverview(stage: Stage, whole: TimeRange, cellBudget: number): () => Overview {
  const { locations } = stage.layout.rows;
  const { palette, colouring } = stage;
  const cells = Math.max(16, Math.min(MOST_CELLS, cellBudget / Math.max(1, locations.length)));
  const grid = gridOfCells(whole, levelFor(whole, cells));
  const sums = () => new Float32Array(grid.columns);
  const layers = waitingLayers(stage);
  const tints = layers.map((layer) => ({ colour: layer.legend.colour, shares: sums() }));
  const rows = new SummaryRows(stage, grid, layers, 16);
  for (const location of locations) {
    rows.requestCalls(location);
    rows.requestShares(location);
  }
  const waves = stage.request.view.overlays.waves ? stage.lookup.answer('waveMarks', {}) : undefined;
  const marks = (waves ?? []).map(({ start }) => ({ time: start, colour: palette.waveFront }));
  const { search: text, view } = stage.request;
  const parts = text && stage.lookup.answer('searchMarks', { text, ranks: shownRanks(view), range: whole });
  const matches = parts ? { parts, colour: palette.selection } : null;
  return () => {
    const load = new Load(grid.columns, colouring);
    for (const location of locations) {
      rows.paintCalls(location, load);
      rows.visitShares(location, (layer, row) => {
        const { shares } = tints[layers.indexOf(layer)];
        for (let column = 0; column < row.length; column++) shares[column] += row[column];
      });
    }
    const busy = load.rows[WORK].map((work, column) => work + load.rows[RUNTIME][column]);
    const series = [
      ...tints,
      { colour: load.colourOf(RUNTIME), shares: load.rows[RUNTIME] },
      { colour: load.colourOf(WORK), shares: busy },
    ];
    // Threads and streams that are mostly idle would otherwise flatten it.
    const most = maxOf(busy, 1e-9);
    return {
      range: grid.range,
      marks,
      matches,
      series: series.map(({ colour, shares }) => ({ colour, shares: shares.map((share) => share / most) })),
    };
  };
}
