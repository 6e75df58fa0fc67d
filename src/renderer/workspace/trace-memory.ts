import { dequal } from 'dequal/lite';
import { createStore, type StoreApi } from 'zustand';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { Bookmark } from '../../shared/user-data/documents';
import { bookmarksAfter, type Edit } from '../../shared/user-data/edits';
import { restoreView, type SavedView, saveView } from '../../shared/user-data/saved-view';
import type { TraceKey } from '../../shared/user-data/service';
import { defaultView, type View } from '../../shared/view/view';
import { despiteResets } from '../host/resets';
import { attempt, host, isIndexed, useApp } from '../store/app-store';
import type { Session, SessionState } from '../store/session';
import { PanelStates } from '../ui/use-panel-state';
import { traceFacts } from '../ui/use-trace';
import { readSaved, reportProblem, save, saveSoon, waitingEdits } from './saving';

interface Bookmarks {
  list: Bookmark[];
  /** The id of the one that was added or shown last. */
  current?: string;
  /** The id of one whose note is to get the focus. */
  toWrite?: string;
}

/** What the user has made of one trace. */
interface TraceMemory {
  /** Settles once the trace is indexed and its last view is back. */
  key: Promise<TraceKey>;
  bookmarks: StoreApi<Bookmarks>;
  panelStates: PanelStates;
  /** What the view was before a view file or a reset replaced it, latest last. */
  replacedViews: View[];
  /** Colours that the view has from the other run of a comparison. They are not saved with this one. */
  borrowed: Map<string, string>;
}

const memories = new WeakMap<Session, TraceMemory>();

export function memoryOf(session: Session): TraceMemory {
  return memories.get(session) as TraceMemory;
}

export function ownColours(session: Session): Record<string, string> {
  const { borrowed } = memoryOf(session);
  const all = Object.entries(session.store.getState().view.colours);
  return Object.fromEntries(all.filter(([name, colour]) => borrowed.get(name) !== colour));
}

function when<Value>(session: Session, pick: (state: SessionState) => Value | null | false): Promise<Value> {
  return new Promise((resolve) => {
    const check = (state: SessionState) => {
      const value = pick(state);
      if (!value) return;
      unsubscribe();
      resolve(value);
    };
    const unsubscribe = session.store.subscribe(check);
    check(session.store.getState());
  });
}

/** Only what changed is written, so that two windows on one trace keep each other's colours and filters. */
function keepViewSaved(session: Session, key: TraceKey, isCompared: boolean, stored: View): void {
  const toSave = (shown: View): SavedView => {
    const view = saveView(shown, traceFacts(session));
    // The rest follows the other run, which must not cost this one its own filters.
    return isCompared ? { colours: view.colours, analysis: view.analysis } : view;
  };
  const current = () => toSave({ ...session.store.getState().view, colours: ownColours(session) });
  let saved = toSave(stored);
  const saveChange = () => {
    const [before, now] = [saved, current()];
    saved = now;
    const changedIn = <Part extends object>(old: Part, part: Part) =>
      Object.fromEntries(
        Object.entries(part).filter(
          ([name, value]) =>
            value !== old[name as keyof Part] && JSON.stringify(value) !== JSON.stringify(old[name as keyof Part]),
        ),
      );
    const [oldColours, colours] = [before.colours ?? {}, now.colours ?? {}];
    const change: SavedView = { ...changedIn(before, now), colours: changedIn(oldColours, colours) };
    // The file's other lists of ranks may be numbered as release 0.1.0 did, and one key says that for all.
    const { ranks, pinned, order, ownRankNumbers } = now;
    if (['ranks', 'pinned', 'order'].some((name) => name in change))
      Object.assign(change, { ranks, pinned, order, ownRankNumbers });
    const removed = Object.keys(oldColours).filter((name) => !Object.hasOwn(colours, name));
    save({ method: 'changeView', parameters: [key, change, removed] });
  };
  // The user may have changed the view while the trace was opening.
  if (!dequal(saved, current())) saveSoon(saveChange);
  session.store.subscribe(
    ({ view }, before) => view !== before.view && isIndexed(session.store.getState()) && saveSoon(saveChange),
  );
}

async function bringBack(session: Session, isCompared: boolean): Promise<TraceKey> {
  const { path } = await when<TraceIdentity>(session, (state) => state.identity);
  useApp.setState(({ recent }) => ({ recent: [...new Set([path, ...recent])] }));
  save({ method: 'addRecent', parameters: [path] });
  const key = await despiteResets(host, () => host.userData.traceKey(path));
  const [stored, panels] = await readSaved(
    () => Promise.all([host.userData.readView(key), host.userData.readPanelStates(key)]),
    key,
  );
  const saved = reportProblem(stored);
  memoryOf(session).panelStates.load(panels);
  await when(session, isIndexed);
  const { view, history } = session.store.getState();
  // Someone who has begun to look around during indexing stays where they are.
  const wanted = history.back.length > 0 ? { ...saved, seconds: undefined } : saved;
  if (Object.keys(saved).length > 0) session.changeView(restoreView(wanted, view, traceFacts(session)));
  const untouched = { ...defaultView, range: history.back[0] ?? view.range };
  keepViewSaved(session, key, isCompared, restoreView(saved, untouched, traceFacts(session)));
  return key;
}

export function remember(session: Session, isCompared: boolean): void {
  const key = bringBack(session, isCompared);
  memories.set(session, {
    key,
    bookmarks: createStore<Bookmarks>(() => ({ list: [] })),
    panelStates: new PanelStates((change) =>
      attempt(async () => save({ method: 'changePanelStates', parameters: [await key, change] })),
    ),
    replacedViews: [],
    borrowed: new Map(),
  });
  attempt(() => loadBookmarks(session));
}

/** What the file holds, with the edits that it has not got yet. */
export async function loadBookmarks(session: Session): Promise<void> {
  const memory = memoryOf(session);
  const key = await memory.key;
  const waitingBefore = waitingEdits();
  const stored = reportProblem(await readSaved(() => host.userData.readBookmarks(key)));
  const waiting = [...new Set([...waitingBefore, ...waitingEdits()])];
  const list = waiting.reduce(
    (bookmarks, { edit }) => (edit.parameters[0] === key ? bookmarksAfter(bookmarks, edit) : bookmarks),
    stored,
  );
  memory.bookmarks.setState({ list });
}

/** Shows the edit at once, whether or not the engine is in reach. */
export function changeBookmarks(session: Session, editFor: (key: TraceKey) => Edit): void {
  const { key, bookmarks } = memoryOf(session);
  // The key may still be on its way, and only the file needs it.
  bookmarks.setState(({ list }) => ({ list: bookmarksAfter(list, editFor('')) }));
  attempt(async () => save(editFor(await key)));
}
