import type { Evidence } from '../../../shared/findings/finding';
import type { Selection } from '../../../shared/view/view';
import { openPanel } from '../../store/app-store';
import type { Session } from '../../store/session';
import { traceFacts } from '../../ui/use-trace';

export function showEvidence(session: Session, { range, location, wave, call, panel }: Evidence): void {
  const { ticksAt } = traceFacts(session);
  let selection: Selection | null = null;
  if (wave !== undefined) selection = { kind: 'wave', wave };
  else if (call && location !== undefined)
    selection = { kind: 'call', location, time: Math.round(ticksAt(call.time)), depth: call.depth };
  if (range) {
    session.store.setState({ selection });
    session.reveal({ range: { from: ticksAt(range.from), to: ticksAt(range.to) }, location });
  }
  if (panel) openPanel(panel);
}
