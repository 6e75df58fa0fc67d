import type { RowLayout } from '../../shared/scene/rows';
import type { TimeRange } from '../../shared/trace/definitions';
import type { Picture } from '../store/worker/service';

/** From a picture's pixels to the screen's: x × scaleX + x0, and likewise for y. */
export interface Projection {
  scaleX: number;
  scaleY: number;
  x0: number;
  y0: number;
}

/** Stretches the last picture to the present view, until the next one comes. */
export function projectionOf(
  { scene, width }: Picture,
  range: TimeRange,
  plotWidth: number,
  layout: RowLayout,
): Projection {
  const pixelsPerTick = plotWidth / (range.to - range.from);
  // Pinned rows do not scroll, so stretching would move them wrongly.
  const scaleY = layout.rows.pinned > 0 ? 1 : layout.rowHeight / scene.rowHeight;
  return {
    scaleX: ((scene.range.to - scene.range.from) / width) * pixelsPerTick,
    scaleY,
    x0: (scene.range.from - range.from) * pixelsPerTick,
    y0: layout.rows.pinned > 0 ? 0 : scene.scroll * scaleY - layout.scroll,
  };
}

/** Beyond this, one pixel fills the view anyway, and the compositor's floats grow too coarse. */
const MOST_SCALE = 2048;

export function cssOf({ scaleX, scaleY, x0, y0 }: Projection, plotWidth: number): string {
  const [scale, middle] = [Math.min(scaleX, MOST_SCALE), plotWidth / 2];
  return `matrix(${scale}, 0, 0, ${scaleY}, ${middle - ((middle - x0) * scale) / scaleX}, ${y0})`;
}
