import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { type Side, sides } from '../../../shared/analysis/compare/names';
import { gutterWidth } from '../../../shared/scene/row-labels';
import { formatCount } from '../../../shared/text/format';
import { attempt, isIndexed, openPanel, type Tab, useApp } from '../../store/app-store';
import type { Session } from '../../store/session';
import { Name } from '../../ui/controls';
import { useTheme } from '../../ui/theme';
import { useTask } from '../../ui/use-query';
import { focusSession, useLabels } from '../../workspace/tabs';
import { ComparisonBar } from './bar';
import { loadPreferences, type Pair, pairOf, usePreferences } from './comparison';
import { keepSettings } from './keep-settings';
import { linkColours } from './link-colours';
import { linkSelections } from './link-selections';
import { linkViews } from './link-views';
import { useBoth, useComparison } from './use-comparison';
import './compare.css';

/** Links the runs once each has its own last view back, and says whether they are. */
function useLink(pair: Pair): boolean {
  const [isRestored, setRestored] = useState(false);
  useEffect(() => {
    Promise.allSettled([keepSettings(pair)]).then(() => setRestored(true));
  }, [pair]);
  const haveTimelines = useBoth(pair, (state) => isIndexed(state) && !state.definitions?.isProfile).every(Boolean);
  const isLinked = isRestored && haveTimelines;
  useEffect(() => (isLinked ? linkViews(pair) : undefined), [pair, isLinked]);
  useEffect(() => (isLinked ? linkSelections(pair) : undefined), [pair, isLinked]);
  const starts = useTask(pair.sessions, 'alignRuns', isLinked ? { by: 'start' } : null).data;
  useEffect(() => starts && pair.store.setState({ startOffset: starts[1] - starts[0] }), [pair, starts]);
  const names = useComparison(pair).data?.regions;
  const theme = useTheme();
  useEffect(() => (isLinked && names ? linkColours(pair, names, theme) : undefined), [pair, isLinked, names, theme]);
  useDifferenceColours(pair, isLinked);
  return isLinked;
}

function useDifferenceColours(pair: Pair, isLinked: boolean): void {
  const [a, b] = pair.sessions;
  const isWanted = useStore(pair.store, (state) => state.showsDifference);
  const hasTwins = useComparison(pair).data?.unavailable.calls === null;
  const options = useStore(a.store, (state) => state.view.analysis);
  const names = usePreferences((state) => state.names);
  useEffect(() => {
    if (!isLinked || !isWanted || !hasTwins || !names) return;
    b.store.setState({ reference: { handle: a.handle, options, names } });
    return () => b.store.setState({ reference: null });
  }, [a, b, isLinked, isWanted, hasTwins, options, names]);
}

const introduced = new WeakSet<Pair>();

/** The middle of the window for a tab with two runs. `children` draws one of them. */
export function ComparisonStage({
  tab,
  children,
}: {
  tab: Tab;
  children(session: Session, gutter: number): ReactNode;
}) {
  const pair = pairOf(tab);
  const isLinked = useLink(pair);
  const layout = usePreferences((state) => state.layout);
  const [a, b] = useBoth(pair, (state) => state.definitions);
  const gutter = useMemo(() => Math.max(a ? gutterWidth(a) : 0, b ? gutterWidth(b) : 0), [a, b]);
  const hasDock = useApp((state) => state.dock !== null);
  useEffect(() => {
    if (!hasDock || introduced.has(pair)) return;
    introduced.add(pair);
    attempt(loadPreferences);
    openPanel('comparison');
  }, [pair, hasDock]);

  return (
    <>
      <ComparisonBar pair={pair} isLinked={isLinked} />
      <div className={`compare-runs ${layout}`}>
        {sides.map((side) => (
          <section
            key={side}
            className="fill"
            aria-label={`Run ${'AB'[side]}`}
            onPointerDownCapture={() => side === tab.focused || focusSession(tab, side)}
          >
            <Caption tab={tab} side={side} />
            {children(pair.sessions[side], gutter)}
          </section>
        ))}
      </div>
    </>
  );
}

function Caption({ tab, side }: { tab: Tab; side: Side }) {
  const session = tab.sessions[side];
  const name = useLabels().get(session) ?? '';
  const definitions = useStore(session.store, (state) => state.definitions);
  return (
    <button
      type="button"
      className="compare-caption"
      aria-pressed={side === tab.focused}
      title="The other panels are about the marked run"
      onClick={() => focusSession(tab, side)}
    >
      <b>{'AB'[side]}</b>
      <Name title={session.path}>{name}</Name>
      {definitions && (
        <span className="faint">
          {definitions.format} · {formatCount(definitions.processes.length, 'rank')}
        </span>
      )}
    </button>
  );
}
