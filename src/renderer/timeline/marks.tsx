import { useCallback } from 'react';
import { useStore } from 'zustand';
import { clamp } from '../../shared/base/numbers';
import { formatSeconds } from '../../shared/text/format';
import type { TimeRange } from '../../shared/trace/definitions';
import { scrollBy, shownExtent, showRange } from '../store/navigation';
import type { Session } from '../store/session';
import { drag, pointIn } from './gestures';

// What moves with the pointer is made of elements, so that it costs no WebGL frame.

function placeIn(outer: TimeRange, inner: TimeRange): { left: string; width: string } {
  const share = (time: number) => clamp((time - outer.from) / (outer.to - outer.from), -0.01, 1.01);
  return { left: `${100 * share(inner.from)}%`, width: `${100 * (share(inner.to) - share(inner.from))}%` };
}

export function Cursor({ session }: { session: Session }) {
  const left = useStore(
    session.store,
    ({ cursor, view }) => cursor !== null && placeIn(view.range, { from: cursor, to: cursor }).left,
  );
  return left && <div className="timeline-cursor" style={{ left }} />;
}

/** The selected range, or the one that a drag is about to zoom to, with its length. */
export function Span({ session, preview }: { session: Session; preview: TimeRange | null }) {
  const range = useStore(
    session.store,
    ({ selection }) => preview ?? (selection?.kind === 'range' ? selection.range : null),
  );
  const visible = useStore(session.store, ({ view }) => range && view.range);
  const { definitions } = session.store.getState();
  if (!range || !visible || !definitions || range.to < visible.from || range.from > visible.to) return null;
  return (
    <div className="timeline-spans">
      <div className="timeline-span" style={placeIn(visible, range)}>
        <output>{formatSeconds((range.to - range.from) / definitions.ticksPerSecond)}</output>
      </div>
    </div>
  );
}

/** The visible span on the overview strip. Drag it to pan; elsewhere, drag to choose a span or click to go there. */
export function OverviewWindow({ session }: { session: Session }) {
  const whole = useStore(session.store, (state) => shownExtent(state)?.whole);
  // It moves on every frame of a gesture, which is too often for React.
  const follow = useCallback(
    (frame: HTMLElement | null) => {
      if (!frame || !whole) return;
      const place = (range: TimeRange) => Object.assign(frame.style, placeIn(whole, range));
      place(session.store.getState().view.range);
      return session.store.subscribe(({ view }, before) => view.range !== before.view.range && place(view.range));
    },
    [session, whole],
  );
  if (!whole) return null;
  return (
    <div
      className="timeline-overview-input"
      onPointerDown={(event) => {
        const { range } = session.store.getState().view;
        const span = range.to - range.from;
        const strip = event.currentTarget;
        const timeOf = (x: number) => whole.from + (x / strip.clientWidth) * (whole.to - whole.from);
        const pressed = timeOf(pointIn(strip, event).x);
        const isPanning = event.target !== strip && span < 0.9 * (whole.to - whole.from);
        drag(event, strip, {
          move({ x }) {
            const moved = timeOf(x) - pressed;
            const chosen = { from: pressed + Math.min(0, moved), to: pressed + Math.max(0, moved) };
            showRange(session, isPanning ? { from: range.from + moved, to: range.to + moved } : chosen, 'gesture');
          },
          end: (_, isClick) => isClick && showRange(session, { from: pressed - span / 2, to: pressed + span / 2 }),
        });
      }}
    >
      <div ref={follow} className="timeline-overview-window" />
    </div>
  );
}

export function Scrollbar({ session }: { session: Session }) {
  const layout = useStore(session.store, () => session.layout());
  if (!layout || layout.fullHeight <= layout.height + 0.5) return <div className="timeline-scrollbar" />;
  const height = Math.max(24, layout.height ** 2 / layout.fullHeight);
  const rowsPerPixel = (layout.fullHeight - layout.height) / (layout.height - height);
  const top = layout.scroll / rowsPerPixel;
  return (
    <div
      className="timeline-scrollbar"
      onPointerDown={(event) => {
        const { y } = pointIn(event.currentTarget, event);
        if (y < top || y > top + height) scrollBy(session, (y - top - height / 2) * rowsPerPixel);
        drag(event, event.currentTarget, {
          move: (now, before) => scrollBy(session, (now.y - before.y) * rowsPerPixel),
        });
      }}
    >
      <div style={{ top, height }} />
    </div>
  );
}

/** Above the shares at the right edge of the row labels. */
export function PathHeading({ session }: { session: Session }) {
  const hasShares = useStore(session.pictures.latest, ({ picture }) => Boolean(picture?.scene.pathShares.length));
  return (
    <span className="timeline-path-heading" title="How much of the critical path in view lies on each row">
      {hasShares && 'On critical path'}
    </span>
  );
}
