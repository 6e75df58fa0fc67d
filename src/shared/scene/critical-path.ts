import { bucketsOf } from './communication';
import type { Segment } from './shapes';
import type { Part } from './stage';

/** Where the path runs in a row: low in a tall one, clear of the names. */
const pathShareOfRow = (rowHeight: number): number => (rowHeight >= 16 ? 0.82 : 0.5);

export const criticalPath: Part = (stage) => {
  if (!stage.request.view.overlays.criticalPath) return;
  const grain = 2 ** Math.ceil(Math.log2(2 * stage.ticksPerPixel));
  const pieces = stage.lookup.latestAnswer('criticalPathIn', { range: bucketsOf(stage).range, grain });
  if (!pieces?.length) return;
  const { layout, palette, shapes } = stage;
  return () => {
    const { length, location, start, end } = pieces;
    const yOf = (piece: number) => layout.yOf(location[piece], pathShareOfRow(layout.rowHeight));
    const stretches: Segment[] = [];
    const links: Segment[] = [];
    for (let piece = 0; piece < length; piece++) {
      stretches.push([stage.x(start[piece]), yOf(piece), stage.x(end[piece]), yOf(piece)]);
      if (piece > 0) links.push([stage.x(end[piece - 1]), yOf(piece - 1), stage.x(start[piece]), yOf(piece)]);
    }
    // A path that changes rows every few pixels would otherwise black out what it crosses.
    const isDense = length > stage.request.width / 8;
    const colour = palette.criticalPath;
    shapes.rimmed(stretches, { colour, width: isDense || layout.rowHeight < 8 ? 2 : 3 }, palette.background);
    for (const link of links) {
      const isLong = Math.abs(link[3] - link[1]) > 24;
      shapes.line(link, isDense && isLong ? { colour, width: 1, opacity: 0.5 } : { colour, width: 1.5 });
    }
    stage.legend.push({ label: 'Critical path', colour: palette.criticalPath, symbol: 'bold' });
  };
};
