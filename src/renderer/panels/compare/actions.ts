import { type Both, both, sides } from '../../../shared/analysis/compare/names';
import type { Alignment } from '../../../shared/query/compare/alignment';
import type { Divergence } from '../../../shared/query/compare/divergence';
import type { LocationIndex, Rank } from '../../../shared/trace/definitions';
import { activeTab, attempt, openPanel, useApp } from '../../store/app-store';
import { runTask } from '../../ui/use-query';
import { traceFacts } from '../../ui/use-trace';
import { closeTab, focusSession, openTab, pathOf } from '../../workspace/tabs';
import { alignByHand, nameRules, offsetOf, type Page, type Pair } from './comparison';
import { rangeAcross, spanning } from './link-views';

export async function align(pair: Pair, alignment: Alignment): Promise<void> {
  if (alignment.by === 'start') return pair.store.setState({ alignment, offset: null });
  const [a, b] = await runTask(pair.sessions, 'alignRuns', { ...alignment, ...nameRules() });
  pair.store.setState({ alignment, offset: b - a });
}

/** Something that both runs have. Times are seconds. */
export interface Places {
  start: Both<number>;
  seconds: Both<number>;
  location?: Both<LocationIndex>;
}

/** Zooms to both. If the runs have drifted further apart than these are long, they are first aligned on them. */
export function showBoth(pair: Pair, { start, seconds, location }: Places): void {
  const offset = start[1] - start[0];
  if (Math.abs(offset - offsetOf(pair)) > 2 * Math.max(...seconds)) alignByHand(pair, offset);
  const [a, b] = both((side) => {
    const { ticksAt } = traceFacts(pair.sessions[side]);
    return { from: ticksAt(start[side]), to: ticksAt(start[side] + seconds[side]) };
  });
  // The zoom history that Back walks is the focused run's.
  const focused = activeTab()?.focused ?? 0;
  const range = focused === 0 ? spanning(a, rangeAcross(pair, 1, b)) : spanning(b, rangeAcross(pair, 0, a));
  pair.sessions[focused].reveal({ range });
  if (location) for (const side of sides) pair.sessions[side].reveal({ location: location[side] });
}

/** Also selects the longer of the two calls. */
export function showDivergence(pair: Pair, divergence: Divergence): void {
  showBoth(pair, divergence);
  const side = divergence.excess > 0 ? 1 : 0;
  const session = pair.sessions[side];
  const { location, start, seconds, depth } = divergence;
  const time = traceFacts(session).ticksAt(start[side] + seconds[side] / 2);
  if (depth > 0) session.store.setState({ selection: { kind: 'call', location: location[side], time, depth } });
  const tab = activeTab();
  if (tab && tab.focused !== side) focusSession(tab, side);
}

export function showIteration(pair: Pair, iteration: number, rank?: Rank): void {
  attempt(async () => {
    showBoth(pair, await runTask(pair.sessions, 'iterationInBoth', { iteration, rank, ...nameRules() }));
  });
}

export function showPage(pair: Pair, page: Page): void {
  pair.store.setState({ page });
  openPanel('comparison');
}

export function swapRuns({ sessions }: Pair): void {
  const old = activeTab();
  openTab([pathOf(sessions[1]), pathOf(sessions[0])]);
  if (old && useApp.getState().tabs.includes(old)) closeTab(old);
}
