import type { PointerEvent as ReactPointerEvent } from 'react';
import { clamp } from '../../shared/base/numbers';
import type { TimeRange } from '../../shared/trace/definitions';
import { panBy, scaleRows, scrollBy, showRange, zoomBy } from '../store/navigation';
import type { Session } from '../store/session';
import { select } from './actions';
import { type Point, pointedAt, timeAt } from './pointing';

const CLICK_SLOP = 4;
const PIXELS_PER_LINE = 16;

export function pointIn(element: Element, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

interface Drag {
  move(now: Point, before: Point, start: Point): void;
  /** `isClick` says that the pointer never really moved. */
  end?(now: Point, isClick: boolean): void;
  cancel?(): void;
}

/** Follows a pointer from its press to its release. Points count from the corner of `origin`. */
export function drag(press: ReactPointerEvent<HTMLElement>, origin: Element, { move, end, cancel }: Drag): void {
  if (press.button !== 0) return;
  const element = press.currentTarget;
  const start = pointIn(origin, press);
  const stop = new AbortController();
  let last: Point | null = null;
  const on = (type: 'pointermove' | 'pointerup' | 'pointercancel', handle: (now: Point) => void) =>
    element.addEventListener(
      type,
      (event: PointerEvent) => event.pointerId === press.pointerId && handle(pointIn(origin, event)),
      {
        signal: stop.signal,
      },
    );
  element.setPointerCapture(press.pointerId);
  on('pointermove', (now) => {
    if (!last && Math.hypot(now.x - start.x, now.y - start.y) < CLICK_SLOP) return;
    move(now, last ?? start, start);
    last = now;
  });
  on('pointerup', (now) => {
    stop.abort();
    end?.(now, last === null);
  });
  on('pointercancel', () => {
    stop.abort();
    cancel?.();
  });
}

function rangeBetween(session: Session, a: Point, b: Point): TimeRange {
  const { width } = session.store.getState().plot;
  const [from, to] = [Math.min(a.x, b.x), Math.max(a.x, b.x)].map((x) => timeAt(session, clamp(x, 0, width)));
  return { from: Math.floor(from), to: Math.ceil(to) };
}

export function measuring(session: Session): Drag {
  return {
    move: (now, _, start) =>
      session.store.setState({ selection: { kind: 'range', range: rangeBetween(session, start, now) } }),
  };
}

/** `preview` gets the range while the button is down. */
export function zooming(session: Session, preview: (range: TimeRange | null) => void): Drag {
  let range: TimeRange | null = null;
  return {
    move(now, _, start) {
      range = rangeBetween(session, start, now);
      preview(range);
    },
    end() {
      preview(null);
      if (range) showRange(session, range);
    },
    cancel: () => preview(null),
  };
}

/** One pointer pans, or selects if it does not move. Two fingers in `touches` pinch. */
export function panning(session: Session, touches: Map<number, Point>, pointer: number, at: Point): Drag {
  touches.set(pointer, at);
  return {
    move(now, before) {
      const { width } = session.store.getState().plot;
      const other = [...touches].find(([id]) => id !== pointer)?.[1];
      touches.set(pointer, now);
      if (other) {
        const spread = (point: Point) => Math.max(20, Math.abs(point.x - other.x));
        return zoomBy(session, spread(now) / spread(before), other.x / width);
      }
      panBy(session, (before.x - now.x) / width);
      scrollBy(session, before.y - now.y);
    },
    end(now, isClick) {
      touches.delete(pointer);
      if (isClick && touches.size === 0) select(session, pointedAt(session, now));
    },
    cancel: () => touches.delete(pointer),
  };
}

/** A touchpad's pinch arrives as a wheel with Control held, in much smaller steps. */
export function onWheel(session: Session, plot: Element, event: WheelEvent): void {
  event.preventDefault();
  const layout = session.layout();
  const { width } = session.store.getState().plot;
  const { x, y } = pointIn(plot, event);
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
  const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
  const isZoom = event.ctrlKey || event.metaKey;
  const factor = 2 ** clamp(-dy * (isZoom ? 0.015 : 0.004), -0.5, 0.5);
  if (event.altKey) scaleRows(session, factor, y);
  else if (!isZoom && (event.shiftKey || Math.abs(dx) > Math.abs(dy))) panBy(session, (dx || dy) / width);
  else if (!isZoom && layout && layout.fullHeight > layout.height + 0.5) scrollBy(session, dy);
  else zoomBy(session, factor, clamp(x / width, 0, 1));
}
