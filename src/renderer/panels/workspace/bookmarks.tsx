import { BookmarkPlus, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { formatSeconds } from '../../../shared/text/format';
import type { Bookmark } from '../../../shared/user-data/documents';
import { runCommand } from '../../commands/commands';
import { attempt, host } from '../../store/app-store';
import { Button, IconButton, Name, PanelBar } from '../../ui/controls';
import { Empty } from '../../ui/empty';
import { useTrace } from '../../ui/use-trace';
import { saveNow, saveSoon } from '../../workspace/saving';
import { changeBookmarks, loadBookmarks, memoryOf } from '../../workspace/trace-memory';
import type { PanelProps } from '../panel';
import { inTimeOrder, showBookmark } from './bookmark-actions';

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

  const remove = async (bookmark: Bookmark) => {
    saveNow();
    await changeBookmarks(session, (key) => host.userData.deleteBookmark(key, bookmark.id));
    setDeleted((others) => [...others, bookmark]);
  };
  const undo = async () => {
    await changeBookmarks(session, (key) => host.userData.addBookmarks(key, deleted.slice(-1)));
    setDeleted(deleted.slice(0, -1));
  };
  return (
    <>
      <PanelBar>
        <Button onClick={() => runCommand('add-bookmark')}>
          <BookmarkPlus size={14} /> Add
        </Button>
        {deleted.length > 0 && <Button onClick={() => attempt(undo)}>Undo delete</Button>}
        <span className="spacer" />
        <Button onClick={() => runCommand('save-view')}>Save to a file…</Button>
      </PanelBar>
      {list.length === 0 ? (
        <Empty title="No bookmarks yet">Press B to keep the selection, or what is in sight, with a note.</Empty>
      ) : (
        <ul className="scroll bookmarks">
          {inTimeOrder(list).map((bookmark) => (
            <Card
              key={bookmark.id}
              session={session}
              bookmark={bookmark}
              isCurrent={bookmark.id === current}
              onDelete={(typed) => attempt(() => remove(typed))}
            />
          ))}
        </ul>
      )}
    </>
  );
}

type Texts = { title?: string; note?: string };

function Card({
  session,
  bookmark,
  isCurrent,
  onDelete,
}: PanelProps & { bookmark: Bookmark; isCurrent: boolean; onDelete(bookmark: Bookmark): void }) {
  const { locationName, definitions } = useTrace(session);
  // What is typed stays on screen until the file has it, so a failed save loses nothing that can still be copied.
  const [typed, setTyped] = useState<Texts>({});
  const unsaved = useRef(typed);
  const [save] = useState(() => async () => {
    const change = unsaved.current;
    await changeBookmarks(session, (key) => host.userData.editBookmark(key, bookmark, change));
    if (unsaved.current !== change) return;
    unsaved.current = {};
    setTyped({});
  });
  const type = (texts: Texts) => {
    unsaved.current = { ...unsaved.current, ...texts };
    setTyped(unsaved.current);
    saveSoon(save);
  };
  const shown = { ...bookmark, ...typed };
  const { title, note, seconds, location } = shown;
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
        <IconButton icon={Trash2} label="Delete bookmark" onClick={() => onDelete(shown)} />
      </header>
      <button type="button" className="link" onClick={() => showBookmark(session, bookmark)}>
        <Name title="Show it in the timeline">{`${where}${formatSeconds(seconds.to - seconds.from)} from ${formatSeconds(seconds.from)}`}</Name>
      </button>
      <textarea
        aria-label="Note"
        placeholder="Note"
        rows={Math.min(
          12,
          note.split('\n').reduce((rows, line) => rows + 1 + Math.floor(line.length / 46), 0),
        )}
        value={note}
        onChange={({ target }) => type({ note: target.value })}
      />
    </li>
  );
}
