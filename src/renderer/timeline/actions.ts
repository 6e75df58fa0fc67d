import type { Pointed } from '../../shared/scene/picking';
import type { LocationIndex, TimeRange } from '../../shared/trace/definitions';
import type { Selection } from '../../shared/view/view';
import { showRange, toggleUnfolded } from '../store/navigation';
import type { Session } from '../store/session';
import { callOfPixel } from './pointing';

export async function placeOf(
  session: Session,
  selection: Selection,
): Promise<{ range?: TimeRange; location?: LocationIndex }> {
  if (selection.kind === 'range') return { range: selection.range };
  if (selection.kind === 'wave') {
    const wave = (await session.query('waveMarks', {}))[selection.wave];
    if (!wave) return {};
    const to = wave.front.time
      .subarray(0, wave.front.length)
      .reduce((last, time) => Math.max(last, time + wave.amplitude), wave.end);
    return { range: { from: wave.start, to }, location: wave.location };
  }
  const { location } = selection;
  if (selection.kind === 'call') {
    const call = await session.query('callAt', selection);
    return call ? { range: { from: call.start, to: call.end }, location } : {};
  }
  const message = await session.query('messageDetails', selection);
  if (!message) return {};
  const { sent, received } = message;
  return { range: { from: Math.min(sent, received ?? sent), to: Math.max(sent, received ?? sent) }, location };
}

export async function fitSelection(session: Session): Promise<void> {
  const { selection } = session.store.getState();
  if (selection?.kind === 'range') showRange(session, selection.range);
  else if (selection) session.reveal(await placeOf(session, selection));
}

export async function unfoldSelection(session: Session): Promise<void> {
  const { selection } = session.store.getState();
  const { location } = selection ? await placeOf(session, selection) : {};
  if (location !== undefined) toggleUnfolded(session, location);
}

const latestChoices = new WeakMap<Session, Pointed | null>();

/** Selects what is pointed at, or nothing where no call is open. */
export async function select(session: Session, pointed: Pointed | null): Promise<void> {
  latestChoices.set(session, pointed);
  if (pointed?.kind !== 'pixel') return session.store.setState({ selection: pointed });
  const call = await callOfPixel(session, pointed).catch(({ message }: Error) => {
    session.store.setState({ warning: message });
    return null;
  });
  if (latestChoices.get(session) === pointed) session.store.setState({ selection: call && { kind: 'call', ...call } });
}

/** Moves from slice to slice and from row to row. Without a selected call, it starts in the middle of the top row. */
export async function moveSelection(session: Session, direction: 'previous' | 'next' | 'up' | 'down'): Promise<void> {
  const { selection, view } = session.store.getState();
  const layout = session.layout();
  if (!layout) return;
  const { locations, rowOf } = layout.rows;
  const middle = (view.range.from + view.range.to) / 2;
  const isSideways = direction === 'previous' || direction === 'next';
  const step = direction === 'previous' || direction === 'up' ? -1 : 1;
  let { location, time } =
    selection?.kind === 'call' ? selection : { location: locations[layout.rowAt(0)], time: middle };
  if (selection?.kind === 'call' && !isSideways) location = locations[rowOf[location] + step];
  if (location === undefined) return;

  let found =
    isSideways && selection?.kind === 'call'
      ? null
      : await session.query('callAt', { location, time }).then((call) => call && { time, depth: call.depth });
  found ??= await session.query('nextSlice', { location, time, direction: step });
  if (!found && !isSideways) found = await session.query('nextSlice', { location, time, direction: step > 0 ? -1 : 1 });
  // A row without calls still takes the selection, or the keys could not pass it.
  if (!found && isSideways) return;
  time = found?.time ?? time;
  session.store.setState({ selection: { kind: 'call', location, time, depth: found?.depth ?? 1 } });
  session.reveal({ location });
  const { from, to } = session.store.getState().view.range;
  if (time < from || time > to)
    showRange(session, { from: time - (to - from) / 2, to: time + (to - from) / 2 }, 'gesture');
}
