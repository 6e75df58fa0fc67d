import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/format';
import type { PieceChoice } from '../../../shared/query/causes/critical-piece';
import type { Why, WhyParameters } from '../../../shared/query/causes/why-wait';
import type { Trail } from '../../../shared/scene/view';
import { notify, openPanel } from '../../app/app-store';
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

export async function askWhy(session: Session, parameters: WhyParameters): Promise<void> {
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
  session.store.setState({
    trail: { label: `Why ${locationName(why.waits[0].location)} waited`, stretches, current: 0 },
  });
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
  session.store.setState({ trail: { label, stretches, current: 0 } });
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
