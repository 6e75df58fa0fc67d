import { InputError } from '../../shared/base/input-error';
import {
  type Document,
  formatDocument,
  LARGEST_VIEW_FILE,
  parseDocument,
  VIEW_FILE_ENDING,
} from '../../shared/user-data/documents';
import { restoreView, saveView } from '../../shared/user-data/saved-view';
import { defaultView } from '../../shared/view/view';
import { attempt, host, notify } from '../store/app-store';
import { showRange } from '../store/navigation';
import type { Session } from '../store/session';
import { traceFacts } from '../ui/use-trace';
import { nameOf } from './tabs';
import { changeBookmarks, loadBookmarks, memoryOf } from './trace-memory';

export async function saveViewFile(session: Session, view = session.store.getState().view): Promise<void> {
  await loadBookmarks(session);
  const { key, bookmarks } = memoryOf(session);
  const text = formatDocument('view', {
    trace: { name: nameOf(session), key: await key },
    view: saveView(view, traceFacts(session)),
    bookmarks: bookmarks.getState().list,
  });
  await host.saveFile(nameOf(session) + VIEW_FILE_ENDING, new Blob([text], { type: 'application/octet-stream' }));
}

export async function readViewFile(file: File): Promise<Document<'view'>> {
  if (file.size > LARGEST_VIEW_FILE) throw new InputError(`${file.name} is not an idlewave view file.`);
  return parseDocument('view', new Uint8Array(await file.arrayBuffer()), file.name);
}

export function chooseViewFile(session: Session): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: VIEW_FILE_ENDING });
  input.onchange = () =>
    attempt(async () => input.files?.[0] && applyView(session, await readViewFile(input.files[0])));
  input.click();
}

/** Takes nothing from the user: their own colours and bookmarks stay, and the zoom history leads back. */
export async function applyView(session: Session, { trace, view, bookmarks = [] }: Document<'view'>): Promise<void> {
  const key = await memoryOf(session).key;
  const own = session.store.getState().view;
  const { range, colours, ...rest } = restoreView(view, { ...defaultView, range: own.range }, traceFacts(session));
  session.changeView({ ...rest, colours: { ...colours, ...own.colours } });
  showRange(session, range);
  if (trace && trace.key !== key)
    notify(`This view was saved from another trace, ${trace.name}, so its bookmarks are left out.`, 'error');
  else if (bookmarks.length > 0) await changeBookmarks(session, () => host.userData.addBookmarks(key, bookmarks));
}
