import { create, createStore, type StoreApi } from 'zustand';
import { type Both, both, type NameRule } from '../../../shared/analysis/compare/names';
import type { Alignment } from '../../../shared/query/compare/alignment';
import { nameRulesAfter } from '../../../shared/user-data/edits';
import type { Workspace } from '../../../shared/user-data/service';
import { activeTab, host, type Tab, useApp } from '../../store/app-store';
import { shownExtent } from '../../store/navigation';
import type { Session } from '../../store/session';
import { traceFacts } from '../../ui/use-trace';
import { readSaved, reportProblem, save, saveWorkspace } from '../../workspace/saving';

export const pages = [
  'summary',
  'calls',
  'functions',
  'operators',
  'iterations',
  'drift',
  'waves',
  'unpaired',
  'names',
] as const;
export type Page = (typeof pages)[number];

interface PairState {
  alignment: Alignment | { by: 'hand' };
  /** The seconds by which B's times exceed A's at one place on the screen. Null follows the two starts. */
  offset: number | null;
  /** That of the two starts. Until the analysis has found them, it is estimated from the index. */
  startOffset: number | null;
  page: Page;
  /** Whether B's calls are coloured by how they differ from their twins. */
  showsDifference: boolean;
}

/** The two runs of a tab. */
export interface Pair {
  sessions: Both<Session>;
  store: StoreApi<PairState>;
}

const pairs = new WeakMap<Session[], Pair>();

export function pairOf({ sessions }: Tab): Pair {
  const pair = pairs.get(sessions) ?? {
    sessions: [sessions[0], sessions[1]],
    store: createStore<PairState>(() => ({
      alignment: { by: 'start' },
      offset: null,
      startOffset: null,
      page: 'summary',
      showsDifference: false,
    })),
  };
  pairs.set(sessions, pair);
  return pair;
}

export function activePair(state = useApp.getState()): Pair | null {
  const tab = activeTab(state);
  return tab?.sessions.length === 2 ? pairOf(tab) : null;
}

/** Both runs must be indexed. */
export function offsetOf({ sessions, store }: Pair): number {
  const [a, b] = both((side) => {
    const { secondsAt, extent } = traceFacts(sessions[side]);
    return secondsAt((shownExtent(sessions[side].store.getState()) ?? extent).main.from);
  });
  const { offset, startOffset } = store.getState();
  return offset ?? startOffset ?? b - a;
}

export function alignByHand({ store }: Pair, offset: number): void {
  store.setState({ alignment: { by: 'hand' }, offset });
}

export type Layout = NonNullable<Workspace['comparisonLayout']>;

/** These hold for all comparisons. `names` is null until it has been read. */
export const usePreferences = create<{ layout: Layout; names: NameRule[] | null }>(() => ({
  layout: 'stacked',
  names: null,
}));

export const nameRules = () => ({ names: usePreferences.getState().names ?? [] });

export async function loadPreferences(): Promise<void> {
  try {
    const [workspace, names] = await readSaved(() =>
      Promise.all([host.userData.readWorkspace(), host.userData.readNameRules()]),
    );
    usePreferences.setState({ layout: workspace.value.comparisonLayout ?? 'stacked', names: reportProblem(names) });
  } finally {
    usePreferences.setState(nameRules());
  }
}

export function setLayout(layout: Layout): void {
  usePreferences.setState({ layout });
  saveWorkspace({ comparisonLayout: layout });
}

export function changeNameRules(added: NameRule[], removed: NameRule[]): void {
  usePreferences.setState({ names: nameRulesAfter(nameRules().names, added, removed) });
  save({ method: 'changeNameRules', parameters: [added, removed] });
}
