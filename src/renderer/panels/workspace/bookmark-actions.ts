import type { TimeRange } from '../../../shared/trace/definitions';
import type { BookmarkChange } from '../../../shared/user-data/bookmark-edits';
import type { Bookmark } from '../../../shared/user-data/documents';
import { rangeOf, spanOf } from '../../../shared/user-data/saved-view';
import type { Selection } from '../../../shared/view/view';
import { notify, openPanel } from '../../store/app-store';
import { showRange } from '../../store/navigation';
import type { Session } from '../../store/session';
import { placeOf } from '../../timeline/actions';
import { traceFacts } from '../../ui/use-trace';
import { changeBookmarks, memoryOf } from '../../workspace/trace-memory';

export function editBookmark(session: Session, before: Bookmark, change: BookmarkChange): void {
  changeBookmarks(session, (key) => ({ method: 'editBookmark', parameters: [key, before, change] }));
}

const TITLES = { call: 'Call', message: 'Message', wave: 'Wave', range: 'Bookmark' };

function selectedOf(selection: Selection): Bookmark['selected'] {
  if (selection.kind === 'call') return { kind: 'call', depth: selection.depth };
  if (selection.kind === 'message') return { kind: 'message', send: selection.send };
  return selection.kind === 'wave' ? { kind: 'wave' } : undefined;
}

/** Of the selection, or else of what is in sight. Its note can be typed before the engine says where that lies. */
export async function addBookmark(session: Session): Promise<void> {
  const { selection, view } = session.store.getState();
  const { bookmarks } = memoryOf(session);
  const trace = traceFacts(session);
  const id = crypto.randomUUID();
  const title = `${TITLES[selection?.kind ?? 'range']} ${bookmarks.getState().list.length + 1}`;
  const seconds = spanOf(selection?.kind === 'range' ? selection.range : view.range, trace);
  changeBookmarks(session, (key) => ({
    method: 'addBookmarks',
    parameters: [key, [{ id, title, note: '', seconds }]],
  }));
  openPanel('bookmarks');
  bookmarks.setState({ current: id, toWrite: id });
  if (!selection || selection.kind === 'range') return;

  const [{ range, location }, call] = await Promise.all([
    placeOf(session, selection),
    selection.kind === 'call' ? session.query('callDetails', selection) : null,
  ]);
  const added = bookmarks.getState().list.find((bookmark) => bookmark.id === id);
  if (!added || !range) return;
  editBookmark(session, added, {
    seconds: spanOf(range, trace),
    location,
    selected: selectedOf(selection),
    ...(call && added.title === title && { title: trace.definitions.regions[call.region].name }),
  });
}

export function inTimeOrder(bookmarks: Bookmark[]): Bookmark[] {
  return bookmarks.toSorted((a, b) => a.seconds.from - b.seconds.from);
}

/** What was selected, if it is still there: other settings find other waves. */
async function selectionOf(session: Session, { selected, location }: Bookmark, range: TimeRange): Promise<Selection> {
  if (location === undefined || !selected) return { kind: 'range', range };
  if (selected.kind === 'call') return { ...selected, location, time: (range.from + range.to) / 2 };
  if (selected.kind === 'message') return { ...selected, location };
  const waves = await session.query('waveMarks', {});
  const wave = waves.findIndex((wave) => wave.location === location && Math.abs(wave.start - range.from) <= 1);
  return wave < 0 ? { kind: 'range', range } : { kind: 'wave', wave };
}

/** Leaves the filters as they are. */
export async function showBookmark(session: Session, bookmark: Bookmark): Promise<void> {
  const { id, seconds, location } = bookmark;
  const { locationName, definitions } = traceFacts(session);
  const range = rangeOf(seconds, traceFacts(session));
  memoryOf(session).bookmarks.setState({ current: id });
  if (location === undefined || location >= definitions.locations.length) return showRange(session, range);
  const { ranks, pinned } = session.store.getState().view;
  const { rank } = definitions.locations[location];
  const isFiltered = ranks !== null && !ranks.includes(rank) && !pinned.includes(rank);
  session.reveal(isFiltered ? { range } : { range, location });
  if (isFiltered)
    notify(`The rank filter hides ${locationName(location)}.`, 'info', {
      label: 'Show it',
      run: () => session.reveal({ location }),
    });
  session.store.setState({ selection: await selectionOf(session, bookmark, range) });
}

export async function stepBookmark(session: Session, step: 1 | -1): Promise<void> {
  const { list, current } = memoryOf(session).bookmarks.getState();
  const ordered = inTimeOrder(list);
  const at = ordered.findIndex(({ id }) => id === current);
  const next = ordered.at(at < 0 ? Math.min(step, 0) : (at + step) % ordered.length);
  if (next) await showBookmark(session, next);
  else notify('This trace has no bookmarks. Press B to add one.');
}
