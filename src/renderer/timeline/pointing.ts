import { clamp } from '../../shared/base/numbers';
import { LANE_HEIGHT } from '../../shared/scene/rows';
import type { Target } from '../../shared/scene/scene';
import { type LocationIndex, NONE, type Ticks } from '../../shared/trace/definitions';
import type { Selection } from '../../shared/view/view';
import type { Session } from '../store/session';
import { projectionOf } from './projection';

/** A call without a depth is the innermost one. */
export type Pointed =
  | Extract<Selection, { kind: 'message' | 'wave' }>
  | { kind: 'call'; location: LocationIndex; time: Ticks; depth?: number };

/** In CSS pixels from the top left corner of the plot. */
export interface Point {
  x: number;
  y: number;
}

const REACH = 3;
const REACH_OF_WAVE = 8;

export function timeAt(session: Session, x: number): Ticks {
  const { view, plot } = session.store.getState();
  return view.range.from + (x / plot.width) * (view.range.to - view.range.from);
}

function distanceTo({ x0, y0, x1, y1 }: Target, x: number, y: number): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

export function pointedAt(session: Session, { x, y }: Point): Pointed | null {
  const { view, plot } = session.store.getState();
  const { picture } = session.pictures.latest.getState();
  const layout = session.layout();
  if (!picture || !layout) return null;
  const { scaleX, scaleY, x0, y0 } = projectionOf(picture, view.range, plot.width, layout);
  let nearest: { selection?: Selection; closeness: number } = { closeness: 0 };
  for (const target of picture.scene.targets) {
    const reach = target.selection.kind === 'wave' ? REACH_OF_WAVE : REACH;
    const closeness = reach - distanceTo(target, (x - x0) / scaleX, (y - y0) / scaleY);
    if (closeness > nearest.closeness) nearest = { selection: target.selection, closeness };
  }
  if (nearest.selection?.kind === 'message' || nearest.selection?.kind === 'wave') return nearest.selection;
  const row = layout.rowAt(y);
  if (row === NONE) return null;
  const lane = Math.floor((y - layout.top(row) - layout.heightOf(row)) / LANE_HEIGHT);
  return {
    kind: 'call',
    location: layout.rows.locations[row],
    time: timeAt(session, x),
    depth: lane >= 0 ? lane + 1 : undefined,
  };
}
