import type { AnalysisOptions } from '../../../shared/analysis/options';
import type { ReportedWave } from '../../../shared/query/waves/wave-report';
import { NONE, type Rank, type RankNumber } from '../../../shared/trace/definitions';
import { attempt, notify } from '../../store/app-store';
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

export const hopOrderLabel = (origin: RankNumber) => `Hops from rank ${origin}`;

export async function orderByHops(session: Session, wave: number): Promise<void> {
  const ranks = await session.query('ranksByHop', { wave });
  if (!ranks) return notify(NO_WAVE);
  session.changeView({
    order: { by: 'list', ranks, label: hopOrderLabel(traceFacts(session).rankNumber(ranks[0])) },
    topRow: 0,
  });
}

/** Zooms to the iteration, and selects the longest call of the function that grew most in it. */
export function showIteration(session: Session, rank: Rank, iteration: number): void {
  attempt(async () => {
    const place = await session.query('iterationPlace', { rank, iteration });
    if (!place) return;
    session.reveal(place);
    const { range } = place;
    const growth = await session.query('iterationGrowth', { rank, iteration });
    if (!growth || growth.region === NONE) return session.store.setState({ selection: null });
    const call = await session.query('longestCall', { region: growth.region, range, ranks: [rank] });
    if (!call) return;
    const time = (Math.max(call.from, range.from) + Math.min(call.to, range.to)) / 2;
    session.store.setState({ selection: { kind: 'call', location: call.location, time, depth: call.depth } });
  });
}

export function changeAnalysis(session: Session, change: Partial<AnalysisOptions>): void {
  const state = session.store.getState();
  // Waves are numbered by their cost, so the same number may soon mean another.
  if (selectedWave(state) !== null && !('waveSigma' in change)) session.store.setState({ selection: null });
  session.changeView({ analysis: { ...state.view.analysis, ...change } });
}
