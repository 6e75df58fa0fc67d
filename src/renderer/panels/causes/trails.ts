import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import type { PieceChoice } from '../../../shared/query/causes/critical-piece';
import type { Why, WhyParameters } from '../../../shared/query/causes/why-wait';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import type { Trail } from '../../../shared/view/view';
import { attempt, notify, openPanel } from '../../store/app-store';
import { showRange } from '../../store/navigation';
import type { Session } from '../../store/session';
import { traceFacts } from '../../ui/use-trace';

type Stretches = Trail['stretches'];

/** What a trail was made from. Stepping keeps its stretches, so they are the key. */
const chains = new WeakMap<Stretches, Why>();
const pieces = new WeakSet<Stretches>();
/** Each step along the path starts from the answer to the one before, however fast the key repeats. */
const lastSteps = new WeakMap<Session, Promise<unknown>>();

/** A stretch narrower than this share of the view is zoomed to. */
const LEAST_VISIBLE_SHARE = 0.02;

export function chainOf(trail: Trail | null): Why | undefined {
  return trail ? chains.get(trail.stretches) : undefined;
}

/** Brings a stretch into sight, keeping the zoom where that shows it well. */
function showStretch(session: Session, { location, from, to }: Stretches[number]): void {
  const { range } = session.store.getState().view;
  const span = range.to - range.from;
  const fits = to - from >= span * LEAST_VISIBLE_SHARE && to - from <= span;
  if (!fits) session.reveal({ location, range: { from: from - (to - from), to: to + (to - from) } });
  else {
    const middle = (from + to) / 2;
    if (from < range.from || to > range.to) showRange(session, { from: middle - span / 2, to: middle + span / 2 });
    session.reveal({ location });
  }
}

/** A trail's times hold for one set of clocks. When they are switched it goes, and `redo` may put it back. */
function showTrail(session: Session, label: string, stretches: Stretches, redo?: () => Promise<void>): void {
  session.store.setState({ trail: { label, stretches, current: 0 } });
  const unsubscribe = session.store.subscribe(({ trail, view }, before) => {
    if (trail?.stretches !== stretches) return unsubscribe();
    if (view.analysis.clockCorrection === before.view.analysis.clockCorrection) return;
    session.store.setState({ trail: null });
    if (redo) attempt(redo);
  });
}

async function showChain(session: Session, parameters: WhyParameters): Promise<Stretches> {
  const why = await session.query('whyWait', parameters);
  const { locationName, seconds } = traceFacts(session);
  const stretches: Stretches = why.waits.map(({ location, from, to, pattern }) => ({
    location,
    from,
    to,
    label: `${waitMetrics[pattern].label}, ${formatSeconds(seconds(to - from))}`,
  }));
  if (why.origin) {
    const { location, from, to, name, excess } = why.origin;
    stretches.push({ location, from, to, label: `${name}, ${formatSeconds(excess)} longer` });
  }
  chains.set(stretches, why);
  const [{ location, call }] = why.waits;
  const redo = async (): Promise<void> => {
    const { analysis } = session.store.getState().view;
    const wait = await session.query('waitOfCallRow', { location, call });
    if (analysis !== session.store.getState().view.analysis) await redo();
    else if (wait === null)
      notify('The call that was being explained no longer waits, now that the clock correction has been switched.');
    else await showChain(session, { ...parameters, wait });
  };
  showTrail(session, `Why ${locationName(location)} waited`, stretches, redo);
  return stretches;
}

export async function askWhy(session: Session, parameters: WhyParameters): Promise<void> {
  const stretches = await showChain(session, parameters);
  const range = stretches.reduce(
    (all, { from, to }) => ({ from: Math.min(all.from, from), to: Math.max(all.to, to) }),
    {
      from: Infinity,
      to: -Infinity,
    },
  );
  session.reveal({ range, location: stretches[0].location });
  openPanel('why');
}

export async function askWhySelected(session: Session): Promise<void> {
  const { selection } = session.store.getState();
  const found = selection?.kind === 'call' ? await session.query('waitOfCall', selection) : null;
  if (found) await askWhy(session, { wait: found.wait });
  else notify('Select a call that waited, then ask why.');
}

export function goToStretch(session: Session, current: number): void {
  const { trail } = session.store.getState();
  if (!trail?.stretches[current]) return;
  session.store.setState({ trail: { ...trail, current } });
  showStretch(session, trail.stretches[current]);
}

/** Returns whether the path has such a piece. */
export async function showPiece(session: Session, choice: PieceChoice): Promise<boolean> {
  const piece = await session.query('criticalPiece', choice);
  if (!piece) return false;
  const { index, count, location, from, to, name } = piece;
  const stretches = [
    { location, from, to, label: `${formatSeconds(traceFacts(session).seconds(to - from))}, mostly ${name}` },
  ];
  pieces.add(stretches);
  const label = `Critical path, ${formatNumber(index + 1)} of ${formatCount(count, 'piece')}`;
  showTrail(session, label, stretches);
  showStretch(session, stretches[0]);
  return true;
}

/** From the piece last shown, or else from the edge of the view. */
export function stepAlongPath(session: Session, direction: 'earlier' | 'later'): Promise<void> {
  const step = async () => {
    const { trail, view } = session.store.getState();
    const shown =
      trail && pieces.has(trail.stretches) ? trail.stretches[0] : { from: view.range.to, to: view.range.from };
    const moved = await showPiece(session, direction === 'later' ? { after: shown.to } : { before: shown.from });
    if (!moved) notify(`The critical path has no ${direction} piece.`);
  };
  const stepped = (lastSteps.get(session) ?? Promise.resolve()).then(step, step);
  lastSteps.set(session, stepped);
  return stepped;
}
