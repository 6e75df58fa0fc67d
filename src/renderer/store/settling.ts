import type { Session, SessionState } from './session';

/** So long does it wait for the timelines, which are what the user is looking at. */
const MOST_MILLISECONDS_FOR_PICTURE = 400;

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
      const own = setTimeout(async () => {
        await Promise.all(sessions.map(({ pictures }) => pictures.whenSharp(MOST_MILLISECONDS_FOR_PICTURE)));
        if (timer === own) settle();
      }, milliseconds);
      timer = own;
    }),
  );
  settle();
  return () => {
    clearTimeout(timer);
    timer = undefined;
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
