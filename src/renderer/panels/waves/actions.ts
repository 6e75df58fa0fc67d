import type { AnalysisOptions } from '../../../shared/analysis/options';
import type { ReportedWave } from '../../../shared/query/waves/wave-report';
import type { Rank } from '../../../shared/trace/definitions';
import { attempt, notify } from '../../app/app-store';
import type { Session, SessionState } from '../../store/session';
import { traceFacts } from '../../ui/use-trace';

const NO_WAVE = 'This trace has no idle wave.';

export function selectedWave({ selection }: SessionState): number | null {
  return selection?.kind === 'wave' ? selection.wave : null;
}

export function selectWave(session: Session, wave: number): void {
  session.store.setState({ selection: { kind: 'wave', wave } });
}

/** Zooms to the wave's whole life. */
export function showWave(session: Session, index: number, { start, over, location }: ReportedWave): void {
  const { ticksAt } = traceFacts(session);
  selectWave(session, index);
  session.reveal({ range: { from: ticksAt(start), to: ticksAt(over) }, location });
}

export async function showNextWave(session: Session): Promise<void> {
  const { waves, unavailable } = await session.query('waveReport', {});
  if (waves.length === 0) return notify(unavailable ?? NO_WAVE);
  const next = ((selectedWave(session.store.getState()) ?? -1) + 1) % waves.length;
  showWave(session, next, waves[next]);
}

export const hopOrderLabel = (origin: Rank) => `Hops from rank ${origin}`;

export async function orderByHops(session: Session, wave: number): Promise<void> {
  const ranks = await session.query('ranksByHop', { wave });
  if (!ranks) return notify(NO_WAVE);
  session.changeView({ order: { by: 'list', ranks, label: hopOrderLabel(ranks[0]) }, topRow: 0 });
}

export function showIteration(session: Session, rank: Rank, iteration: number): void {
  attempt(async () => {
    const place = await session.query('iterationPlace', { rank, iteration });
    if (place) session.reveal(place);
  });
}

export function changeAnalysis(session: Session, change: Partial<AnalysisOptions>): void {
  const state = session.store.getState();
  // Waves are numbered by their cost, so the same number may soon mean another.
  if (selectedWave(state) !== null && !('waveSigma' in change)) session.store.setState({ selection: null });
  session.changeView({ analysis: { ...state.view.analysis, ...change } });
}
