import { create } from 'zustand';
import type { Connection, Host } from '../host/host';
import type { Session, SessionState } from './session';

/** One trace, or two that are shown together. */
export interface Tab {
  id: number;
  sessions: Session[];
  /** The session that panels and commands are about. */
  focused: number;
}

export interface Notice {
  id: number;
  kind: 'info' | 'error';
  message: string;
  action?: { label: string; run(): unknown };
}

export interface Dock {
  open(panelId: string): void;
  /** Gives the whole window to the timeline or the active panel, or takes it back. */
  toggleMaximised(what: 'timeline' | 'panel'): void;
  focusPanel(): void;
  closePanel(): void;
  focusNextGroup(step: 1 | -1): void;
  reset(): void;
}

interface AppState {
  tabs: Tab[];
  activeTab: number | null;
  dock: Dock | null;
  /** A panel fills the window. */
  isStageHidden: boolean;
  dialog: 'palette' | 'help' | 'open' | 'compare' | 'part' | 'connect' | null;
  connection: Connection;
  recent: string[];
  notices: Notice[];
}

export const useApp = create<AppState>(() => ({
  tabs: [],
  activeTab: null,
  dock: null,
  isStageHidden: false,
  dialog: null,
  connection: 'connected',
  recent: [],
  notices: [],
}));

/** Set before anything is rendered. */
export let host: Host;

export function setHost(connected: Host): void {
  host = connected;
}

export function activeTab({ tabs, activeTab }: AppState = useApp.getState()): Tab | null {
  return tabs.find((tab) => tab.id === activeTab) ?? null;
}

export function activeSession(state: AppState = useApp.getState()): Session | null {
  const tab = activeTab(state);
  return tab ? tab.sessions[tab.focused] : null;
}

export function isIndexed({ status, definitions, extent }: SessionState): boolean {
  return (status.phase === 'analysing' || status.phase === 'ready') && definitions !== null && extent !== null;
}

export function indexedSession(): Session | null {
  const session = activeSession();
  return session && isIndexed(session.store.getState()) ? session : null;
}

/** Brings a panel to the front, opening it if need be. */
export function openPanel(id: string): void {
  useApp.getState().dock?.open(id);
}

export function showDialog(dialog: AppState['dialog']): void {
  useApp.setState({ dialog });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

let noticeCount = 0;

/** Shows a line over the timeline, for as long as it takes to read. */
export function notify(message: string, kind: Notice['kind'] = 'info', action?: Notice['action']): void {
  const id = noticeCount++;
  useApp.setState(({ notices }) => ({
    notices: [...notices.filter((notice) => notice.message !== message), { id, kind, message, action }],
  }));
}

export function dismissNotice(id: number): void {
  useApp.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    notify(messageOf(error), 'error');
  }
}
