import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { attempt, dismissNotice, type Notice, useApp } from '../store/app-store';
import { Button, IconButton } from '../ui/controls';

/** Time to look up, or to decide on an offer, and then a slow reader's 200 words a minute. */
const GLANCE_MILLISECONDS = 3000;
const DECISION_MILLISECONDS = 10_000;
const MILLISECONDS_PER_LETTER = 50;
const MOST_SHOWN = 3;

function lifeOf({ kind, action, message }: Notice): number {
  const first = kind === 'error' || action ? DECISION_MILLISECONDS : GLANCE_MILLISECONDS;
  return first + message.length * MILLISECONDS_PER_LETTER;
}

/** Further ones wait for their turn. */
export function Notices() {
  const notices = useApp((state) => state.notices);
  return (
    <div className="notices">
      {notices.slice(0, MOST_SHOWN).map((notice) => (
        <NoticeCard key={notice.id} notice={notice} />
      ))}
    </div>
  );
}

function useIsInSight(): boolean {
  const [isInSight, setInSight] = useState(!document.hidden);
  useEffect(() => {
    const follow = () => setInSight(!document.hidden);
    document.addEventListener('visibilitychange', follow);
    return () => document.removeEventListener('visibilitychange', follow);
  }, []);
  return isInSight;
}

function NoticeCard({ notice }: { notice: Notice }) {
  const { id, kind, message, action } = notice;
  const [isHeld, setHeld] = useState(false);
  const isInSight = useIsInSight();
  useEffect(() => {
    if (isHeld || !isInSight) return;
    const timer = setTimeout(() => dismissNotice(notice.id), lifeOf(notice));
    return () => clearTimeout(timer);
  }, [notice, isHeld, isInSight]);
  const act = () => {
    dismissNotice(id);
    attempt(() => action?.run());
  };
  return (
    <div
      className={`notice ${kind}`}
      role={kind === 'error' ? 'alert' : 'status'}
      onPointerMove={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
    >
      <p>{message}</p>
      {action && <Button onClick={act}>{action.label}</Button>}
      <IconButton icon={X} label="Dismiss" onClick={() => dismissNotice(id)} />
    </div>
  );
}
