import { type PointerEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { NOTES_HEIGHT } from '../../shared/scene/notes';
import type { Pointed } from '../../shared/scene/picking';
import { gutterWidth } from '../../shared/scene/row-labels';
import type { TimeRange } from '../../shared/trace/definitions';
import type { Theme } from '../../shared/view/palette';
import { toggleUnfolded } from '../store/navigation';
import type { Session } from '../store/session';
import { Empty } from '../ui/empty';
import { useSize } from '../ui/use-size';
import { traceFacts } from '../ui/use-trace';
import { fitSelection, select } from './actions';
import { drag, measuring, onWheel, panning, pointIn, zooming } from './gestures';
import { listenToKeys } from './keys';
import { Legend } from './legend';
import { Cursor, OverviewWindow, PathHeading, Scrollbar, Span } from './marks';
import { type Point, pointedAt, timeAt } from './pointing';
import { Surface } from './surface';
import { AXIS_HEIGHT, OVERVIEW_HEIGHT } from './text';
import { Tooltip } from './tooltip';
import './timeline.css';

/** A ref to an element that is always rendered, and read only after that. */
const useElement = <Type,>() => useRef(null as Type);

interface TimelineProps {
  session: Session;
  theme: Theme;
  /** The room for row labels, where it must match another timeline's. */
  leastGutter?: number;
  /** They lie over the strip of the whole run. */
  children?: ReactNode;
}

export function Timeline(props: TimelineProps) {
  const isProfile = useStore(props.session.store, (state) => state.definitions?.isProfile);
  if (!isProfile) return <TraceTimeline {...props} />;
  return (
    <Empty title="A profile has no timeline">
      It records how long each function took in all, but not when. The panels show those totals.
    </Empty>
  );
}

function TraceTimeline({ session, theme, leastGutter = 0, children }: TimelineProps) {
  const definitions = useStore(session.store, (state) => state.definitions);
  const isEmpty = useStore(session.store, () => session.layout()?.rows.locations.length === 0);
  const gutter = useMemo(
    () => Math.max(leastGutter, definitions ? gutterWidth(definitions) : 0),
    [definitions, leastGutter],
  );
  const [measure, size] = useSize();
  const [root, plot, rows] = [useElement<HTMLElement>(), useElement<HTMLDivElement>(), useElement<HTMLDivElement>()];
  const [labels, axis] = [useElement<HTMLCanvasElement>(), useElement<HTMLCanvasElement>()];
  const [names, overview] = [useElement<HTMLCanvasElement>(), useElement<HTMLCanvasElement>()];
  const notes = useElement<HTMLCanvasElement>();
  const surface = useRef<Surface>(null);
  const pointer = useRef<Point | null>(null);
  const touches = useRef(new Map<number, Point>());
  const [hover, setHover] = useState<{ pointed: Pointed; x: number; y: number } | null>(null);
  const [preview, setPreview] = useState<TimeRange | null>(null);

  useEffect(() => session.store.setState({ plot: size }), [session, size]);

  useEffect(() => {
    const elements = {
      rows: rows.current,
      labels: labels.current,
      notes: notes.current,
      axis: axis.current,
      gutter: names.current,
      overview: overview.current,
    };
    const made = new Surface(session, elements);
    surface.current = made;
    return () => made.dispose();
  }, [session, rows, labels, notes, axis, names, overview]);

  // After every render, since the surface may be new.
  useEffect(() => surface.current?.setLook(theme, gutter));

  useEffect(() => {
    const stop = new AbortController();
    // React's own wheel listeners are passive, and could not keep the page from zooming.
    root.current.addEventListener('wheel', (event) => onWheel(session, plot.current, event), {
      passive: false,
      signal: stop.signal,
    });
    const stopKeys = listenToKeys({
      session,
      anchor: () => pointer.current && pointer.current.x / plot.current.clientWidth,
    });
    const unsubscribe = session.store.subscribe(({ view }, before) => view !== before.view && setHover(null));
    return () => {
      stop.abort();
      stopKeys();
      unsubscribe();
    };
  }, [session, root, plot]);

  function onPress(event: PointerEvent<HTMLElement>) {
    setHover(null);
    if (event.button !== 0) return;
    if (event.shiftKey) drag(event, plot.current, measuring(session));
    else if (event.altKey) drag(event, plot.current, zooming(session, setPreview));
    else drag(event, plot.current, panning(session, touches.current, event.pointerId, pointIn(plot.current, event)));
  }

  function onMove(event: PointerEvent) {
    pointer.current = pointIn(plot.current, event);
    session.store.setState({ cursor: timeAt(session, pointer.current.x) });
    const canAsk = event.buttons === 0 && session.store.getState().status.phase !== 'indexing';
    const pointed = canAsk && pointedAt(session, pointer.current);
    setHover(pointed ? { pointed, x: event.clientX, y: event.clientY } : null);
  }

  function onLeave() {
    pointer.current = null;
    session.store.setState({ cursor: null });
    setHover(null);
  }

  function locationAt(event: PointerEvent) {
    const layout = session.layout();
    return layout?.rows.locations[layout.rowAt(pointIn(plot.current, event).y)];
  }

  function unfoldAt(event: PointerEvent) {
    const location = locationAt(event);
    if (location !== undefined) toggleUnfolded(session, location);
  }

  /** Labels are cut short, and thin rows have none. */
  function nameRow(event: PointerEvent<HTMLElement>) {
    const location = session.store.getState().extent ? locationAt(event) : undefined;
    event.currentTarget.title = location === undefined ? '' : traceFacts(session).locationName(location);
  }

  return (
    <section
      ref={root}
      className="timeline"
      aria-label="Timeline"
      style={{
        gridTemplateColumns: `${gutter}px minmax(0, 1fr) 10px`,
        gridTemplateRows: `${OVERVIEW_HEIGHT}px ${AXIS_HEIGHT}px ${NOTES_HEIGHT}px minmax(0, 1fr) 36px`,
      }}
    >
      <span className="timeline-corner">Whole run</span>
      <div className="timeline-overview">
        <canvas ref={overview} />
        <OverviewWindow session={session} />
        {children}
      </div>
      <div className="timeline-axis" onPointerDown={(event) => drag(event, plot.current, zooming(session, setPreview))}>
        <canvas ref={axis} />
      </div>
      <PathHeading session={session} />
      <div
        className="timeline-notes"
        onPointerUp={(event) => {
          const pointed = pointedAt(session, pointIn(event.currentTarget, event), 'notes');
          if (pointed) select(session, pointed);
        }}
      >
        <canvas ref={notes} role="img" className="timeline-labels" />
      </div>
      <div
        className="timeline-gutter"
        onPointerMove={nameRow}
        onPointerUp={(event) => event.button === 0 && unfoldAt(event)}
      >
        <canvas ref={names} />
      </div>
      <div
        ref={plot}
        className="timeline-plot"
        role="application"
        aria-label="Calls of each rank over time"
        onPointerDown={onPress}
        onPointerMove={onMove}
        onPointerLeave={onLeave}
        onDoubleClick={(event) =>
          select(session, pointedAt(session, pointIn(plot.current, event))).then(() => fitSelection(session))
        }
      >
        <div ref={measure} className="timeline-layer" />
        <div ref={rows} className="timeline-layer timeline-rows" aria-busy="true" />
        <canvas ref={labels} className="timeline-labels" />
        <Cursor session={session} />
        {isEmpty && <p className="timeline-layer empty muted">The filter hides all ranks, or the trace has none.</p>}
      </div>
      <Span session={session} preview={preview} />
      <Scrollbar session={session} />
      <Legend session={session} width={gutter + size.width} />
      {hover && <Tooltip session={session} theme={theme} {...hover} />}
    </section>
  );
}
