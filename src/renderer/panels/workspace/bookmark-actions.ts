import type { Bookmark } from '../../../shared/user-data/documents';
import { rangeOf, spanOf } from '../../../shared/user-data/saved-view';
import type { Selection } from '../../../shared/view/view';
import { host, notify, openPanel } from '../../store/app-store';
import { showRange } from '../../store/navigation';
import type { Session } from '../../store/session';
import { placeOf } from '../../timeline/actions';
import { traceFacts } from '../../ui/use-trace';
import { changeBookmarks, memoryOf } from '../../workspace/trace-memory';

async function titleOf(session: Session, selection: Selection | null): Promise<string> {
  const call = selection?.kind === 'call' && (await session.query('callDetails', selection));
  if (call) return traceFacts(session).definitions.regions[call.region].name;
  const kind = selection?.kind === 'message' ? 'Message' : selection?.kind === 'wave' ? 'Wave' : 'Bookmark';
  return `${kind} ${memoryOf(session).bookmarks.getState().list.length + 1}`;
}

/** Of the selection, or else of what is in sight. */
export async function addBookmark(session: Session): Promise<void> {
  const { selection, view } = session.store.getState();
  const { range = view.range, location } = selection ? await placeOf(session, selection) : {};
  const bookmark: Bookmark = {
    id: crypto.randomUUID(),
    title: await titleOf(session, selection),
    note: '',
    seconds: spanOf(range, traceFacts(session)),
    ...(location !== undefined && { location }),
  };
  await changeBookmarks(session, (key) => host.userData.addBookmarks(key, [bookmark]));
  memoryOf(session).bookmarks.setState({ current: bookmark.id });
  openPanel('bookmarks');
}

export function inTimeOrder(bookmarks: Bookmark[]): Bookmark[] {
  return bookmarks.toSorted((a, b) => a.seconds.from - b.seconds.from);
}

export function showBookmark(session: Session, { id, seconds, location }: Bookmark): void {
  const range = rangeOf(seconds, traceFacts(session));
  memoryOf(session).bookmarks.setState({ current: id });
  if (location === undefined) showRange(session, range);
  else {
    session.reveal({ range, location });
    session.store.setState({ selection: { kind: 'range', range } });
  }
}

export function stepBookmark(session: Session, step: 1 | -1): void {
  const { list, current } = memoryOf(session).bookmarks.getState();
  const ordered = inTimeOrder(list);
  const at = ordered.findIndex(({ id }) => id === current);
  const next = ordered.at(at < 0 ? Math.min(step, 0) : (at + step) % ordered.length);
  if (next) showBookmark(session, next);
  else notify('This trace has no bookmarks. Press B to add one.');
}
