import type { Bookmark } from './documents';

export type BookmarkChange = Partial<Pick<Bookmark, 'title' | 'note' | 'seconds' | 'location' | 'selected'>>;
type Texts = Pick<Bookmark, 'title' | 'note'>;

const BETWEEN_NOTES = '\n\n';

/** One whose id is there already is not added, and not changed. */
export function withAdded(bookmarks: Bookmark[], added: Bookmark[]): Bookmark[] {
  const byId = new Map(bookmarks.map((bookmark) => [bookmark.id, bookmark]));
  for (const bookmark of added) if (!byId.has(bookmark.id)) byId.set(bookmark.id, bookmark);
  return [...byId.values()];
}

/** An edit may arrive long after it was typed. If another window has changed the note meanwhile, both texts stay. */
function mergeNotes(stored: string, before: string, typed: string): string {
  if (stored === before || typed.includes(stored)) return typed;
  if (stored.endsWith(BETWEEN_NOTES + before)) return stored.slice(0, stored.length - before.length) + typed;
  return stored.includes(typed) ? stored : stored + BETWEEN_NOTES + typed;
}

/** `before` is the bookmark as its editor saw it. If another window has deleted it, it comes back. */
export function withEdited(bookmarks: Bookmark[], before: Bookmark, { note, ...change }: BookmarkChange): Bookmark[] {
  return withAdded(bookmarks, [before]).map((stored) =>
    stored.id === before.id
      ? {
          ...stored,
          ...change,
          note: note === undefined ? stored.note : mergeNotes(stored.note, before.note, note),
        }
      : stored,
  );
}

const haveSameTexts = (a: Texts, b: Texts | undefined) => a.title === b?.title && a.note === b?.note;

/**
 * Takes in the bookmarks of a view file, which may be a corrected one. Each replaces its earlier copy, unless the user
 * has written in that: then the user's stays, and the file's stands beside it.
 */
export function withReceived(bookmarks: Bookmark[], received: Bookmark[]): Bookmark[] {
  const byId = new Map(bookmarks.map((bookmark) => [bookmark.id, bookmark]));
  const receive = (bookmark: Bookmark): void => {
    const { id, title, note } = bookmark;
    const own = byId.get(id);
    if (!own || haveSameTexts(own, own.received)) byId.set(id, { ...bookmark, received: { title, note } });
    else if (haveSameTexts(bookmark, own)) byId.set(id, { ...own, ...bookmark, received: { title, note } });
    else if (!haveSameTexts(bookmark, own.received))
      receive({ ...bookmark, id: `${id}+`, title: `${title} (from the file)` });
  };
  for (const bookmark of received) receive(bookmark);
  return [...byId.values()];
}
