import { both, type Side } from '../../../shared/analysis/compare/names';
import type { Selection } from '../../../shared/view/view';
import { attempt } from '../../store/app-store';
import { runTask } from '../../ui/use-query';
import { nameRules, type Pair } from './comparison';
import { otherSide, rangeAcross } from './link-views';
import { comparisonOf } from './use-comparison';

async function twinOf(
  pair: Pair,
  side: Side,
  selection: Selection | null,
  signal: AbortSignal,
): Promise<Selection | null> {
  if (selection?.kind === 'range') return { kind: 'range', range: rangeAcross(pair, side, selection.range) };
  if (selection?.kind === 'wave') {
    const { waves } = await comparisonOf(pair);
    const twin = waves.find((wave) => wave[side]?.index === selection.wave)?.[otherSide(side)];
    return twin ? { kind: 'wave', wave: twin.index } : null;
  }
  if (selection?.kind !== 'call') return null;
  const twin = await runTask(pair.sessions, 'twinOfCall', { ...selection, side, ...nameRules() }, signal);
  if (!twin || twin.range.from === twin.range.to) return null;
  const { location, range, call } = twin;
  pair.sessions[otherSide(side)].reveal({ location });
  return call
    ? { kind: 'call', location, time: (range.from + range.to) / 2, depth: call.depth }
    : { kind: 'range', range };
}

/** What is selected in one run selects its twin in the other. Returns a function that stops it. */
export function linkSelections(pair: Pair): () => void {
  let search = new AbortController();
  let isFollowing = false;
  const stops = both((side) =>
    pair.sessions[side].store.subscribe(({ selection }, before) => {
      if (selection === before.selection || isFollowing) return;
      search.abort();
      search = new AbortController();
      const { signal } = search;
      attempt(async () => {
        const twin = await twinOf(pair, side, selection, signal).catch((error) => {
          if (!signal.aborted) throw error;
          return null;
        });
        if (signal.aborted) return;
        isFollowing = true;
        pair.sessions[otherSide(side)].store.setState({ selection: twin });
        isFollowing = false;
      });
    }),
  );
  return () => {
    search.abort();
    for (const stop of stops) stop();
  };
}
