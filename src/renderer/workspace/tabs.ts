import { useMemo } from 'react';
import { splitCut } from '../../shared/convert/cut';
import { distinctTitles, titleOf } from '../../shared/text/trace-title';
import { host, type Tab, useApp } from '../store/app-store';
import { openSession } from '../store/open-session';
import type { Session } from '../store/session';
import { saveNow } from './saving';
import { remember } from './trace-memory';

let tabCount = 0;

/** The same for all of a trace's files and folders, once the engine has answered. */
export function pathOf(session: Session): string {
  return session.store.getState().identity?.path ?? session.path;
}

export function nameOf(session: Session): string {
  return session.store.getState().identity?.name ?? titleOf(session.path);
}

/** The names of all open traces, told apart by their folders where they are the same. */
export function useLabels(): Map<Session, string> {
  const tabs = useApp((state) => state.tabs);
  // The recent paths change when a trace's own path and name become known.
  const recent = useApp((state) => state.recent);
  return useMemo(() => {
    const sessions = tabs.flatMap((tab) => tab.sessions);
    const titles = distinctTitles(
      sessions.map((session) => ({ path: splitCut(pathOf(session)).path, name: nameOf(session) })),
    );
    return new Map(sessions.map((session, at) => [session, titles[at]]));
  }, [tabs, recent]);
}

/** A trace's folder and each of its files lead to the same trace. The newest tab of it stays. */
function closeTwins(): void {
  const contentOf = (tab: Tab) => JSON.stringify(tab.sessions.map(pathOf));
  const { tabs, activeTab } = useApp.getState();
  for (const tab of tabs) {
    const newer = tabs.findLast((other) => other.id > tab.id && contentOf(other) === contentOf(tab));
    if (newer) closeTab(tab);
    if (newer && tab.id === activeTab) useApp.setState({ activeTab: newer.id });
  }
}

function start(path: string, isCompared: boolean): Session {
  const session = openSession(host, path);
  remember(session, isCompared);
  session.store.subscribe(({ identity }, before) => identity !== before.identity && closeTwins());
  return session;
}

/** Shows one trace, or two together. A tab that has them already is loaded afresh, since the files may have changed. */
export function openTab(paths: string[]): Tab {
  saveNow();
  const { tabs } = useApp.getState();
  const old = tabs.find(
    ({ sessions }) =>
      sessions.length === paths.length &&
      sessions.every((session, at) => paths[at] === session.path || paths[at] === pathOf(session)),
  );
  const tab: Tab = { id: tabCount++, sessions: paths.map((path) => start(path, paths.length > 1)), focused: 0 };
  useApp.setState({
    tabs: old ? tabs.map((other) => (other === old ? tab : other)) : [...tabs, tab],
    activeTab: tab.id,
  });
  for (const session of old?.sessions ?? []) session.close();
  return tab;
}

export function reloadTab(tab: Tab): void {
  openTab(tab.sessions.map(pathOf));
}

export function closeTab({ id, sessions }: Tab): void {
  saveNow();
  useApp.setState(({ tabs, activeTab }) => {
    const at = tabs.findIndex((tab) => tab.id === id);
    const neighbour = tabs[at + 1] ?? tabs[at - 1];
    return {
      tabs: tabs.filter((tab) => tab.id !== id),
      activeTab: activeTab === id ? (neighbour?.id ?? null) : activeTab,
    };
  });
  for (const session of sessions) session.close();
}

export function stepTab(step: 1 | -1): void {
  useApp.setState(({ tabs, activeTab }) => ({
    activeTab: tabs.at((tabs.findIndex((tab) => tab.id === activeTab) + step) % tabs.length)?.id ?? null,
  }));
}

/** Turns panels and commands to one of a tab's sessions. */
export function focusSession({ id }: Tab, focused: number): void {
  useApp.setState(({ tabs }) => ({ tabs: tabs.map((tab) => (tab.id === id ? { ...tab, focused } : tab)) }));
}
