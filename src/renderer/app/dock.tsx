import {
  DockviewReact,
  type DockviewTheme,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelProps,
} from 'dockview-react';
import { Maximize2, Minimize2 } from 'lucide-react';
import {
  type ComponentType,
  type ReactNode,
  useCallback,
  useEffect,
  useMemo,
  useState,
  useSyncExternalStore,
} from 'react';
import { useStore } from 'zustand';
import type { Workspace } from '../../shared/user-data/service';
import type { PanelProps } from '../panels/panel';
import { activeSession, isIndexed, useApp } from '../store/app-store';
import { keyOf } from '../store/session-key';
import { IconButton } from '../ui/controls';
import { Empty } from '../ui/empty';
import { Guard } from '../ui/guard';
import { PanelPlace } from '../ui/use-panel-state';
import { useSize } from '../ui/use-size';
import { panelStatesOf } from '../workspace/kept-state';
import { arrangeDock } from './dock-layout';
import { needsEvents } from './layout-choice';
import { panels } from './panels';
import { Stage } from './stage';

/** Follows a value that the docking library announces through an event. */
function useDockValue<Value>(event: (listener: () => void) => { dispose(): void }, read: () => Value): Value {
  const subscribe = useCallback(
    (listener: () => void) => {
      const subscription = event(listener);
      return () => subscription.dispose();
    },
    [event],
  );
  return useSyncExternalStore(subscribe, read);
}

function PanelHolder({ api }: IDockviewPanelProps) {
  const isVisible = useDockValue(api.onDidVisibilityChange, () => api.isVisible);
  const session = useApp(activeSession);
  const panel = panels.find(({ id }) => id === api.id);
  // Another trace, or a click that leads to the timeline, must bring the timeline back into sight.
  useEffect(() => {
    const giveWay = () => api.isMaximized() && api.exitMaximized();
    giveWay();
    return session?.store.subscribe(({ history }, before) => history !== before.history && giveWay());
  }, [session, api]);
  const states = panelStatesOf(panel?.standalone ? null : session);
  const place = useMemo(() => ({ states, panel: api.id }), [states, api]);
  if (!panel) return null;
  const content = () => {
    if (panel.standalone) return <panel.component session={session} />;
    if (!session) return <Empty>No trace is open.</Empty>;
    return (
      <WhenIndexed
        key={keyOf(session)}
        session={session}
        component={panel.component}
        needsEvents={needsEvents(panel)}
      />
    );
  };
  return (
    <section className="panel" aria-label={`${panel.title} panel`}>
      {/* A standalone panel may hold a half-filled form, so it stays. */}
      {(isVisible || panel.standalone) && (
        <PanelPlace value={place}>
          <Guard key={panel.standalone || !session ? 'any' : keyOf(session)} onRetry={() => states.reset(api.id)}>
            <WhenInReach isLoaded={typeof panel.component === 'function'}>{content()}</WhenInReach>
          </Guard>
        </PanelPlace>
      )}
    </section>
  );
}

/** A lazy panel's code comes from the server, and a browser never asks again for code that it failed to get. */
function WhenInReach({ isLoaded, children }: { isLoaded: boolean; children: ReactNode }) {
  const isConnected = useApp((state) => state.connection === 'connected');
  const [mayShow, setMayShow] = useState(isLoaded || isConnected);
  if (isConnected && !mayShow) setMayShow(true);
  return mayShow ? children : <Empty>This fills in once the engine is in reach again.</Empty>;
}

function WhenIndexed({
  session,
  component: Content,
  needsEvents,
}: PanelProps & { component: ComponentType<PanelProps>; needsEvents: boolean }) {
  const isProfile = useStore(session.store, (state) => state.definitions?.isProfile);
  const indexed = useStore(session.store, isIndexed);
  const failed = useStore(session.store, (state) => state.status.phase === 'failed');
  if (isProfile && needsEvents)
    return <Empty>Not available. A profile holds only totals, and this panel needs events.</Empty>;
  if (indexed) return <Content session={session} />;
  return (
    <Empty>{failed ? 'The trace could not be opened.' : 'This panel appears once the trace has been read.'}</Empty>
  );
}

function GroupActions({ api, containerApi, group }: IDockviewHeaderActionsProps) {
  // The library scrolls to a new tab before its overflow button takes room from the strip.
  useEffect(() => {
    const strip = group.element.querySelector('.dv-tabs-container');
    const observer = new ResizeObserver(() =>
      strip?.querySelector('.dv-active-tab')?.scrollIntoView({ block: 'nearest' }),
    );
    if (strip) observer.observe(strip);
    return () => observer.disconnect();
  }, [group]);
  const isMaximised = useDockValue(containerApi.onDidMaximizedGroupChange, () => api.isMaximized());
  return isMaximised ? (
    <IconButton icon={Minimize2} label="Back to the timeline" onClick={() => api.exitMaximized()} />
  ) : (
    <IconButton icon={Maximize2} label="Fill the window" onClick={() => api.maximize()} />
  );
}

const components = { stage: Stage, panel: PanelHolder };
/** The light theme's class supplies the sizes. The colours come from the tokens. */
const theme: DockviewTheme = {
  name: 'idlewave',
  className: 'dockview-theme-light dock-theme',
  dndTabIndicator: 'line',
};

const LEAST_WIDTH = 100;

export function Dock({ workspace }: { workspace: Workspace }) {
  // A new window may have no size yet. Panels laid out then would keep the proportions of their least sizes.
  const [sizeRef, { width }] = useSize();
  const [hadRoom, setHadRoom] = useState(innerWidth > LEAST_WIDTH);
  if (width > LEAST_WIDTH && !hadRoom) setHadRoom(true);
  return (
    <div ref={sizeRef} className="dock">
      {hadRoom && (
        <DockviewReact
          components={components}
          theme={theme}
          rightHeaderActionsComponent={GroupActions}
          disableFloatingGroups
          onReady={({ api }) => useApp.setState({ dock: arrangeDock(api, workspace) })}
        />
      )}
    </div>
  );
}
