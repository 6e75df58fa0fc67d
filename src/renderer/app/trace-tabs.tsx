import { ChevronDown, CircleAlert, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { sharedStart } from '../../shared/text/trace-title';
import { type Tab, useApp } from '../store/app-store';
import type { Session } from '../store/session';
import { keyOf } from '../store/session-key';
import { IconButton } from '../ui/controls';
import { DropMenu } from '../ui/menu';
import { Spinner } from '../ui/spinner';
import { closeTab, useLabels } from '../workspace/tabs';

/** More than these may not fit, and then a list is quicker than scrolling. */
const MOST_WITHOUT_LIST = 4;

const showTab = (id: number) => useApp.setState({ activeTab: id });

const labelOf = (tab: Tab, labels: Map<Session, string>) =>
  tab.sessions.map((session) => labels.get(session)).join(' | ');

export function TraceTabs() {
  const tabs = useApp((state) => state.tabs);
  const active = useApp(({ tabs, activeTab }) => tabs.find(({ id }) => id === activeTab));
  const labels = useLabels();
  const title = active ? `${labels.get(active.sessions[active.focused])} – idlewave` : 'idlewave';
  useEffect(() => {
    document.title = title;
  }, [title]);
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() =>
      strip.current?.querySelector('[data-active=true]')?.scrollIntoView({ inline: 'nearest' }),
    );
    if (strip.current && active) observer.observe(strip.current);
    return () => observer.disconnect();
  }, [active, labels]);
  const items = tabs.map((tab) => ({
    id: String(tab.id),
    label: labelOf(tab, labels),
    checked: tab === active,
  }));
  return (
    <>
      <nav
        ref={strip}
        className="trace-tabs"
        aria-label="Open traces"
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        {tabs.map((tab) => (
          <TraceTab key={tab.id} tab={tab} isActive={tab === active} labels={labels} />
        ))}
      </nav>
      {tabs.length > MOST_WITHOUT_LIST && (
        <DropMenu items={items} onPick={(id) => showTab(Number(id))}>
          <IconButton icon={ChevronDown} label="List the open traces" />
        </DropMenu>
      )}
    </>
  );
}

function TraceTab({ tab, isActive, labels }: { tab: Tab; isActive: boolean; labels: Map<Session, string> }) {
  return (
    <div className="trace-tab" data-active={isActive}>
      <button
        type="button"
        aria-current={isActive}
        aria-label={labelOf(tab, labels)}
        onClick={() => showTab(tab.id)}
        onAuxClick={({ button }) => button === 1 && closeTab(tab)}
      >
        {tab.sessions.map((session) => (
          <TraceName key={keyOf(session)} session={session} labels={labels} />
        ))}
      </button>
      <IconButton icon={X} label="Close trace" onClick={() => closeTab(tab)} />
    </div>
  );
}

/** Where room is short, the start that it shares with other tabs is cut, and what tells it apart stays. */
function TraceName({ session, labels }: { session: Session; labels: Map<Session, string> }) {
  const phase = useStore(session.store, (state) => state.status.phase);
  const label = labels.get(session) ?? '';
  const shared = sharedStart(label, [...labels.values()]);
  return (
    <span className="trace-name" title={session.path}>
      {phase === 'indexing' && <Spinner />}
      {phase === 'failed' && <CircleAlert className="danger" size={13} />}
      <span className="trace-label" data-shares-start={shared !== ''}>
        <span className="name">{shared}</span>
        <span className="name">{label.slice(shared.length)}</span>
      </span>
    </span>
  );
}
