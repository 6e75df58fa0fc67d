import type { AnalysisOptions } from '../../shared/analysis/options';
import type { CallAddress } from '../../shared/query/timeline/details';
import { type Pointed, pointedIn, subjectAt } from '../../shared/scene/picking';
import type { Ticks } from '../../shared/trace/definitions';
import type { Session } from '../store/session';
import { projectionOf } from './projection';

/** In CSS pixels from the top left corner of the plot. */
export interface Point {
  x: number;
  y: number;
}

export function timeAt(session: Session, x: number): Ticks {
  const { view, plot } = session.store.getState();
  return view.range.from + (x / plot.width) * (view.range.to - view.range.from);
}

/** Over the rows, or in the band of notes above them. */
export function pointedAt(session: Session, { x, y }: Point, place: 'rows' | 'notes' = 'rows'): Pointed | null {
  const { view, plot } = session.store.getState();
  const { picture } = session.pictures.latest.getState();
  const layout = session.layout();
  if (!picture || !layout) return null;
  const { scaleX, x0 } = projectionOf(picture, view.range, plot.width, layout);
  if (place === 'rows') return pointedIn(picture.scene, picture.width, layout, (x - x0) / scaleX, y);
  const subject = subjectAt(picture.scene.notes.targets, (x - x0) / scaleX, y);
  return subject?.kind === 'row' ? null : subject;
}

/** Until the analysis has corrected the clocks, the picture shows the recorded ones, and questions need not wait. */
export function clocksOnScreen(session: Session): Partial<AnalysisOptions> {
  return session.pictures.latest.getState().picture?.scene.origins.hasClocks ? {} : { clockCorrection: false };
}

export function callOfPixel(
  session: Session,
  { query, pixel }: Extract<Pointed, { kind: 'pixel' }>,
  signal?: AbortSignal,
): Promise<Required<CallAddress> | null> {
  return session.query(query, pixel, signal, clocksOnScreen(session));
}
