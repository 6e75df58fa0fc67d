import { Bookmark } from 'lucide-react';
import { useStore } from 'zustand';
import { rangeOf } from '../../shared/user-data/saved-view';
import type { PanelProps } from '../panels/panel';
import { showBookmark } from '../panels/workspace/bookmark-actions';
import { attempt } from '../store/app-store';
import { shownExtent } from '../store/navigation';
import { traceFacts } from '../ui/use-trace';
import { memoryOf } from '../workspace/trace-memory';

/** On the overview strip. */
export function BookmarkFlags({ session }: PanelProps) {
  const { list } = useStore(memoryOf(session).bookmarks);
  const whole = useStore(session.store, (state) => shownExtent(state)?.whole);
  if (!whole) return null;
  return list.map((bookmark) => {
    const share = (rangeOf(bookmark.seconds, traceFacts(session)).from - whole.from) / (whole.to - whole.from);
    return (
      <button
        key={bookmark.id}
        type="button"
        className="bookmark-flag"
        tabIndex={-1}
        aria-label={`Go to ${bookmark.title}`}
        title={`${bookmark.title}\n${bookmark.note}`.trim()}
        style={{ left: `clamp(6px, ${share * 100}%, 100% - 6px)` }}
        onClick={() => attempt(() => showBookmark(session, bookmark))}
      >
        <Bookmark size={14} />
      </button>
    );
  });
}
