import { BookmarkPlus, Trash2 } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { formatSeconds } from '../../../shared/text/format';
import type { BookmarkChange } from '../../../shared/user-data/bookmark-edits';
import type { Bookmark } from '../../../shared/user-data/documents';
import { runCommand } from '../../commands/commands';
import { attempt } from '../../store/app-store';
import { Button, IconButton, Name, PanelBar } from '../../ui/controls';
import { Empty } from '../../ui/empty';
import { useTrace } from '../../ui/use-trace';
import { changeBookmarks, loadBookmarks, memoryOf } from '../../workspace/trace-memory';
import type { PanelProps } from '../panel';
import { editBookmark, inTimeOrder, showBookmark } from './bookmark-actions';

export default function Bookmarks({ session }: PanelProps) {
  const { list, current } = useStore(memoryOf(session).bookmarks);
  const [deleted, setDeleted] = useState<Bookmark[]>([]);

  useEffect(() => {
    // Another window may have added some.
    const refresh = () => attempt(() => loadBookmarks(session));
    refresh();
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, [session]);

  const remove = (bookmark: Bookmark) => {
    changeBookmarks(session, (key) => ({ method: 'deleteBookmark', parameters: [key, bookmark.id] }));
    setDeleted([...deleted, bookmark]);
  };
  const undo = () => {
    changeBookmarks(session, (key) => ({ method: 'addBookmarks', parameters: [key, deleted.slice(-1)] }));
    setDeleted(deleted.slice(0, -1));
  };
  return (
    <>
      <PanelBar>
        <Button onClick={() => runCommand('add-bookmark')}>
          <BookmarkPlus size={14} /> Add
        </Button>
        {deleted.length > 0 && <Button onClick={undo}>Undo delete</Button>}
        <span className="spacer" />
        <Button onClick={() => runCommand('save-view')}>Save to a file…</Button>
      </PanelBar>
      {list.length === 0 ? (
        <Empty title="No bookmarks yet">Press B to bookmark the selection or the visible range, and add a note.</Empty>
      ) : (
        <ul className="scroll bookmarks">
          {inTimeOrder(list).map((bookmark) => (
            <Card
              key={bookmark.id}
              session={session}
              bookmark={bookmark}
              isCurrent={bookmark.id === current}
              onDelete={() => remove(bookmark)}
            />
          ))}
        </ul>
      )}
    </>
  );
}

function Card({
  session,
  bookmark,
  isCurrent,
  onDelete,
}: PanelProps & { bookmark: Bookmark; isCurrent: boolean; onDelete(): void }) {
  const { locationName, definitions } = useTrace(session);
  const { bookmarks } = memoryOf(session);
  const wantsFocus = useStore(bookmarks, ({ toWrite }) => toWrite === bookmark.id);
  const noteField = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!wantsFocus) return;
    noteField.current?.focus();
    bookmarks.setState({ toWrite: undefined });
  }, [wantsFocus, bookmarks]);
  const type = (texts: BookmarkChange) => editBookmark(session, bookmark, texts);
  const { title, note, seconds, location } = bookmark;
  const where = location !== undefined && location < definitions.locations.length ? `${locationName(location)}, ` : '';
  return (
    <li className="section" aria-current={isCurrent}>
      <header>
        <input
          type="text"
          className="spacer"
          aria-label="Title"
          value={title}
          onChange={({ target }) => type({ title: target.value })}
        />
        <IconButton icon={Trash2} label="Delete bookmark" onClick={onDelete} />
      </header>
      <button type="button" className="link" onClick={() => attempt(() => showBookmark(session, bookmark))}>
        <Name title="Show it in the timeline">{`${where}${formatSeconds(seconds.to - seconds.from)} from ${formatSeconds(seconds.from)}`}</Name>
      </button>
      <textarea
        ref={noteField}
        aria-label="Note"
        placeholder="Note"
        rows={Math.min(
          12,
          note.split('\n').reduce((rows, line) => rows + 1 + Math.floor(line.length / 46), 0),
        )}
        value={note}
        onChange={({ target }) => type({ note: target.value })}
        onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
      />
    </li>
  );
}
