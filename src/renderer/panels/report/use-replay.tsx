import { useState } from 'react';
import type { Session } from '../../store/session';
import { Button } from '../../ui/controls';
import { useQuery } from '../../ui/use-query';

/** A replay takes about as much memory again as the analysis, which beyond this is several gigabytes. */
const MOST_MESSAGES_UNASKED = 20e6;

/** Whether a panel may replay the run. For a very large one it shows `offer`, and waits until that is taken. */
export function useReplay(session: Session) {
  const [askedFor, setAskedFor] = useState<Session | null>(null);
  const { data } = useQuery(session, 'info', {});
  const mayReplay = data !== undefined && (data.messages <= MOST_MESSAGES_UNASKED || askedFor === session);
  const offer = data && !mayReplay && (
    <Button
      title="This run has so many messages that a replay needs about twice the memory. So it starts only when you ask for it"
      onClick={() => setAskedFor(session)}
    >
      Replay the run
    </Button>
  );
  return { mayReplay, offer };
}
