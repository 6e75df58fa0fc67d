import type { Finding } from '../../../shared/findings/finding';
import { knownRanks } from '../../../shared/trace/rank-numbers';
import type { Selection } from '../../../shared/view/view';
import { openPanel } from '../../store/app-store';
import type { Session } from '../../store/session';
import { traceFacts } from '../../ui/use-trace';

/** Frames a finding's time and ranks, and selects its wave, a call of its function, or else its span of time. */
export async function showEvidence(
  session: Session,
  { evidence, subject }: Pick<Finding, 'evidence' | 'subject'>,
): Promise<void> {
  const { location, wave, call, panel } = evidence;
  const { ticksAt, definitions } = traceFacts(session);
  const range = evidence.range && { from: ticksAt(evidence.range.from), to: ticksAt(evidence.range.to) };
  let selection: Selection | undefined = range && { kind: 'range', range };
  if (wave !== undefined) selection = { kind: 'wave', wave };
  else if (call && location !== undefined)
    selection = { kind: 'call', location, time: Math.round(ticksAt(call.time)), depth: call.depth };
  if (selection) session.store.setState({ selection });
  const ranks = knownRanks(definitions, subject.ranks ?? []);
  if (location !== undefined) ranks.push(definitions.locations[location].rank);
  session.reveal({ range, location, ranks });
  if (panel) openPanel(panel);
  if (selection?.kind !== 'range' || location === undefined || subject.regionIndex === null) return;
  const { from, to } = selection.range;
  const pixel = {
    locations: [location],
    time: (from + to) / 2,
    reach: (to - from) / 2,
    regions: [subject.regionIndex],
  };
  const found = await session.query('callAtPixel', pixel);
  if (found && session.store.getState().selection === selection)
    session.store.setState({ selection: { kind: 'call', ...found } });
}
