import { useStore } from 'zustand';
import type { Comparison } from '../../../shared/query/compare/compare-runs';
import type { SessionState } from '../../store/session';
import { type Answer, runTask, useAnswer } from '../../ui/use-query';
import { nameRules, type Pair, usePreferences } from './comparison';

const latest = new WeakMap<Pair, { key: string; result: Promise<Comparison>; stop: AbortController }>();

function keyOf({ sessions }: Pair): string {
  return JSON.stringify([nameRules(), sessions.map(({ store }) => store.getState().view.analysis)]);
}

/** Comparing reads both traces, so all who ask share one answer for as long as the tab is open. */
export function comparisonOf(pair: Pair): Promise<Comparison> {
  const key = keyOf(pair);
  const last = latest.get(pair);
  if (last?.key === key) return last.result;
  last?.stop.abort();
  const stop = new AbortController();
  const result = runTask(pair.sessions, 'compareRuns', nameRules(), stop.signal);
  latest.set(pair, { key, result, stop });
  result.catch(() => latest.get(pair)?.result === result && latest.delete(pair));
  return result;
}

export function useBoth<Value>({ sessions }: Pair, pick: (state: SessionState) => Value): Value[] {
  return [useStore(sessions[0].store, pick), useStore(sessions[1].store, pick)];
}

export function useComparison(pair: Pair): Answer<Comparison> {
  const names = usePreferences((state) => state.names);
  const phases = useBoth(pair, ({ status }) => status.phase);
  useBoth(pair, ({ view }) => view.analysis);
  const isReady = names !== null && phases.every((phase) => phase === 'ready');
  const answer = useAnswer(isReady ? keyOf(pair) : null, () => comparisonOf(pair));
  if (phases.includes('failed')) return { data: undefined, loading: false, error: 'A run could not be opened.' };
  return isReady ? answer : { ...answer, loading: true };
}
