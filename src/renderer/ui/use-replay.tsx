import { useState } from 'react';
import { describeReplayMemory, MOST_EVENTS_UNASKED, whyTooLarge } from '../../shared/simulation/replay/limits';
import type { Session } from '../store/session';
import { Button } from './controls';
import { useQuery } from './use-query';

/**
 * Whether a panel may replay the whole run. For a large one it shows `offer`, and waits until that is taken. Beyond the
 * window's limit there is no offer, but a `refusal`. Until the size is known, neither `mayReplay` nor `isHeldBack` holds.
 */
export function useReplay(session: Session, mostUnasked = MOST_EVENTS_UNASKED) {
  const [askedFor, setAskedFor] = useState<Session | null>(null);
  const events = useQuery(session, 'info', {}).data?.events;
  const isHeldBack = events !== undefined && events > mostUnasked && askedFor !== session;
  const refusal = whyTooLarge(events ?? 0);
  const offer = isHeldBack && !refusal && (
    <Button title={describeReplayMemory(events)} onClick={() => setAskedFor(session)}>
      Replay the whole run
    </Button>
  );
  return { mayReplay: events !== undefined && !isHeldBack, isHeldBack, offer, refusal };
}
