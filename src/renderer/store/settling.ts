import type { Session, SessionState } from './session';

/** Calls `settle` at once, and again whenever what `watched` picks has changed and then rested. Returns what stops it. */
export function onSettled(
  sessions: Session[],
  watched: (state: SessionState) => unknown[],
  milliseconds: number,
  settle: () => void,
): () => void {
  let timer: number | undefined;
  const subscriptions = sessions.map(({ store }) =>
    store.subscribe((now, before) => {
      const old = watched(before);
      if (watched(now).every((value, at) => value === old[at])) return;
      clearTimeout(timer);
      timer = setTimeout(settle, milliseconds);
    }),
  );
  settle();
  return () => {
    clearTimeout(timer);
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
