import { InputError } from '../../shared/base/input-error';
import { formatDocument, LARGEST_VIEW_FILE, VIEW_FILE_ENDING } from '../../shared/user-data/documents';
import { addForeignView, restoreView, saveView } from '../../shared/user-data/saved-view';
import { parseViewFile, type ViewFile } from '../../shared/user-data/view-file';
import { defaultView, type View } from '../../shared/view/view';
import { attempt, host, notify, useApp } from '../store/app-store';
import { screenOf, shownExtent, showRange } from '../store/navigation';
import type { Session } from '../store/session';
import { traceFacts } from '../ui/use-trace';
import { useUnsaved } from './saving';
import { nameOf, pathOf } from './tabs';
import { changeBookmarks, loadBookmarks, memoryOf } from './trace-memory';

export async function saveViewFile(session: Session, view = session.store.getState().view): Promise<void> {
  // Without a connection, this is the way to take unsaved notes along.
  if (useApp.getState().connection === 'connected' && !useUnsaved.getState().isOverdue) await loadBookmarks(session);
  const { key, bookmarks } = memoryOf(session);
  const text = formatDocument('view', {
    trace: { name: nameOf(session), key: await key },
    view: { ...saveView(view, traceFacts(session)), screen: screenOf(session) },
    bookmarks: bookmarks.getState().list.map(({ received: _, ...bookmark }) => bookmark),
  });
  await host.saveFile(nameOf(session) + VIEW_FILE_ENDING, new Blob([text], { type: 'application/octet-stream' }));
}

export async function readViewFile(file: File): Promise<ViewFile> {
  if (file.size > LARGEST_VIEW_FILE) throw new InputError(`${file.name} is not an idlewave view file.`);
  return parseViewFile(new Uint8Array(await file.arrayBuffer()), file.name);
}

export function chooseViewFile(session: Session): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: VIEW_FILE_ENDING });
  input.onchange = () =>
    attempt(async () => input.files?.[0] && applyView(session, await readViewFile(input.files[0])));
  input.click();
}

/** Changes much of the view at once, in a way that can be taken back. */
function replaceView(session: Session, { range, ...view }: View, news: string): void {
  memoryOf(session).replacedViews.push(session.store.getState().view);
  session.changeView(view);
  showRange(session, range);
  notify(news, 'info', { label: 'Undo', run: () => undoReplacedView(session) });
}

/** Colours stay: none of the user's was replaced, and some may have been chosen since. */
export function undoReplacedView(session: Session): void {
  const before = memoryOf(session).replacedViews.pop();
  if (!before) return;
  const { range, colours: _, ...view } = before;
  session.changeView(view);
  showRange(session, range);
}

/** The view of a first opening, with the user's colours. */
export function resetView(session: Session): void {
  const state = session.store.getState();
  const { colours, range } = state.view;
  replaceView(session, { ...defaultView, colours, range: shownExtent(state)?.main ?? range }, 'The view is reset.');
}

/** The user's own colours and notes stay. */
export async function applyView(session: Session, { trace, view, bookmarks = [], warning }: ViewFile): Promise<void> {
  if (warning) notify(warning, 'error');
  const key = await memoryOf(session).key;
  const isForeign =
    trace !== undefined && trace.key !== key && trace.key !== (await host.userData.formerTraceKey(pathOf(session)));
  const own = session.store.getState().view;
  const shown = (isForeign ? addForeignView : restoreView)(view, own, traceFacts(session));
  const leftOut = bookmarks.length > 0 ? ', so its bookmarks are left out' : '';
  replaceView(
    session,
    { ...shown, colours: { ...shown.colours, ...own.colours } },
    isForeign ? `This view was saved from another trace, ${trace.name}${leftOut}.` : 'The saved view is shown.',
  );
  if (!isForeign && bookmarks.length > 0)
    changeBookmarks(session, (key) => ({ method: 'receiveBookmarks', parameters: [key, bookmarks] }));
}
