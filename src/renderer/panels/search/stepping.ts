import { dequal } from 'dequal/lite';
import { createStore, type StoreApi } from 'zustand';
import type { MatchBatch, SearchScope } from '../../../shared/query/search/search';
import type { Match } from '../../../shared/search/matches';
import { shownExtent, showRange } from '../../store/navigation';
import type { Session } from '../../store/session';

export const SEARCH_BOX = 'search-box';

/** The matches of one answered search, and the one that the user has stepped to. */
interface Walk {
  scope: SearchScope;
  count: number;
  batch: MatchBatch;
  index: number | null;
}

/** `steps` is the last one asked for. Each waits for the one before, so that none is lost. */
const walks = new WeakMap<Session, { store: StoreApi<{ walk: Walk | null }>; steps: Promise<unknown> }>();

export function walkOf(session: Session) {
  const known = walks.get(session) ?? { store: createStore(() => ({ walk: null })), steps: Promise.resolve() };
  walks.set(session, known);
  return known;
}

/** Draws a search that the engine has answered, or none. */
export function showSearch(session: Session, found: Pick<Walk, 'scope' | 'count'> | null): void {
  walkOf(session).store.setState({ walk: found && { ...found, batch: { first: 0, matches: [] }, index: null } });
  session.store.setState({ search: found?.scope.text ?? '' });
}

const NARROWEST_SHARE = 1 / 100;
const SHOWN_SHARE = 1 / 8;

/** Selects a match. The zoom stays if the match can be seen at it. */
function showMatch(session: Session, match: Match): void {
  const { location, start, end } = match;
  session.store.setState({ selection: selectionOf(match) });
  const { from, to } = session.store.getState().view.range;
  const share = (end - start) / (to - from);
  const span = share < NARROWEST_SHARE ? Math.max(20, (end - start) / SHOWN_SHARE) : to - from;
  if (share > 1) session.reveal({ range: { from: start, to: end } });
  else if (share < NARROWEST_SHARE || start < from || end > to)
    showRange(session, { from: (start + end - span) / 2, to: (start + end + span) / 2 });
  session.reveal({ location });
}

type Call = Pick<Match, 'location' | 'depth' | 'start'>;

/** Where a call stands among the matches. Null if it is none of them. */
async function find(session: Session, { scope, count }: Walk, { location, depth, start }: Call) {
  let index: number | undefined;
  for (;;) {
    const batch: MatchBatch = await session.query('matchesNear', { ...scope, time: start, index });
    const at = batch.matches.findIndex(
      (match) => match.location === location && match.depth === depth && match.start === start,
    );
    if (at >= 0) return { batch, index: batch.first + at };
    index = batch.first + batch.matches.length;
    // Thousands of ranks may start one call at the same moment.
    if (index >= count || batch.matches.at(-1)?.start !== start) return null;
    index += batch.matches.length;
  }
}

const selectionOf = ({ location, depth, start, end }: Match) =>
  ({ kind: 'call', location, time: (start + end) / 2, depth }) as const;

async function step(session: Session, direction: 1 | -1): Promise<void> {
  const { store } = walkOf(session);
  const { walk } = store.getState();
  const state = session.store.getState();
  const whole = shownExtent(state)?.whole;
  if (!walk?.count || !whole) return;
  const { range } = state.view;
  const { selection } = state;
  const isInSight = (call: { start: number; end: number }) => call.end >= range.from && call.start <= range.to;
  const ask = (time: number, index?: number) => session.query('matchesNear', { ...walk.scope, time, index });
  let { batch } = walk;
  const current = walk.index === null ? undefined : batch.matches[walk.index - batch.first];
  let time = current?.start ?? range.from;
  let next = (walk.index ?? 0) + direction;
  const isOtherCall = selection?.kind === 'call' && !dequal(selection, current && selectionOf(current));
  const clicked = isOtherCall ? await session.query('callDetails', selection) : null;
  const found =
    isOtherCall &&
    clicked &&
    isInSight(clicked) &&
    (await find(session, walk, { ...clicked, location: selection.location }));
  if (found) {
    // A match that was clicked in the timeline.
    ({ batch } = found);
    time = clicked.start;
    next = found.index + direction;
  } else if (!current || !isInSight(current)) {
    // At first, and after the user has moved elsewhere, it goes on from what is in sight.
    time = direction > 0 ? range.from : range.to;
    batch = await ask(time);
    next = direction > 0 ? batch.first : batch.first - 1;
  }
  const index = (next + walk.count) % walk.count;
  if (index !== next) time = direction > 0 ? whole.from : whole.to + 1;
  if (!batch.matches[index - batch.first]) batch = await ask(time, index);
  if (store.getState().walk !== walk) return;
  store.setState({ walk: { ...walk, batch, index } });
  showMatch(session, batch.matches[index - batch.first]);
}

function inTurn(session: Session, move: () => Promise<void>): Promise<void> {
  const walk = walkOf(session);
  const moved = walk.steps.then(move);
  walk.steps = moved.catch(() => {});
  return moved;
}

/** Goes round at either end. */
export function stepToMatch(session: Session, direction: 1 | -1): Promise<void> {
  return inTurn(session, () => step(session, direction));
}

/** Shows a match from the list, and goes on from there. */
export function goToMatch(session: Session, match: Match): Promise<void> {
  showMatch(session, match);
  return inTurn(session, async () => {
    const { store } = walkOf(session);
    const { walk } = store.getState();
    const found = walk && (await find(session, walk, match));
    if (walk && found && store.getState().walk === walk) store.setState({ walk: { ...walk, ...found } });
  });
}
