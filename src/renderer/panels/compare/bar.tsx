import { ArrowLeftRight, ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { useStore } from 'zustand';
import { InputError } from '../../../shared/base/input-error';
import type { Alignment } from '../../../shared/query/compare/alignment';
import { describeRuntime } from '../../../shared/query/compare/wording';
import { formatSeconds } from '../../../shared/text/format';
import { parseSeconds } from '../../../shared/text/parse';
import { attempt } from '../../store/app-store';
import { Checkbox, IconButton, Name, PanelBar, Segmented, Select, TextField } from '../../ui/controls';
import { Spinner } from '../../ui/spinner';
import { traceFacts } from '../../ui/use-trace';
import { align, showPage, swapRuns } from './actions';
import { alignByHand, type Layout, offsetOf, type Pair, setLayout, usePreferences } from './comparison';
import { useComparison } from './use-comparison';

type Way = Alignment['by'] | 'hand';

const layouts: [Layout, string][] = [
  ['stacked', 'Stacked'],
  ['beside', 'Side by side'],
];
const ways = (['start', 'marker', 'iteration', 'hand'] as const).map((way) => [way, way] as const);

export function ComparisonBar({ pair, isLinked }: { pair: Pair; isLinked: boolean }) {
  const layout = usePreferences((state) => state.layout);
  const showsDifference = useStore(pair.store, (state) => state.showsDifference);
  const { data, loading } = useComparison(pair);
  return (
    <div className="compare-bar">
      <PanelBar>
        <Segmented<Layout> label="Layout" value={layout} options={layouts} onChange={setLayout} />
        <IconButton icon={ArrowLeftRight} label="Swap A and B" onClick={() => swapRuns(pair)} />
        {isLinked && <AlignmentControls pair={pair} />}
        {data?.unavailable.calls === null && (
          <Checkbox
            label="Colour B by difference"
            value={showsDifference}
            onChange={(value) => pair.store.setState({ showsDifference: value })}
          />
        )}
        <span className="spacer" />
        {loading ? (
          <span className="status" role="status">
            <Spinner /> Comparing…
          </span>
        ) : (
          data && (
            <button type="button" className="quiet-button" onClick={() => showPage(pair, 'summary')}>
              <Name>{describeRuntime(data)}</Name>
            </button>
          )
        )}
      </PanelBar>
    </div>
  );
}

function parseShift(text: string): number {
  const size = text.replace(/^[-−–]\s*/, '');
  return (size === text ? 1 : -1) * parseSeconds(size);
}

function parseIteration(text: string): number {
  const digits = text.normalize('NFKC').replace(/,(?=\d{3})/g, '');
  if (!/^\d+$/.test(digits)) throw new InputError('Give the number of an iteration, from 0.');
  return Number(digits);
}

function AlignmentControls({ pair }: { pair: Pair }) {
  const alignment = useStore(pair.store, (state) => state.alignment);
  const offset = useStore(pair.store, () => offsetOf(pair));
  // A marker has no default, so that way is chosen before it holds.
  const [wanted, setWanted] = useState<{ way: Way; over: typeof alignment } | null>(null);
  const way = wanted?.over === alignment ? wanted.way : alignment.by;
  const apply = (next: Alignment) => attempt(() => align(pair, next));
  const choose = (next: Way) => {
    setWanted(next === 'marker' ? { way: next, over: alignment } : null);
    if (next === 'hand') alignByHand(pair, offset);
    else if (next !== 'marker') apply(next === 'start' ? { by: next } : { by: next, iteration: 0 });
  };
  const nudge = (share: number) => {
    const { from, to } = pair.sessions[0].store.getState().view.range;
    alignByHand(pair, offset - share * traceFacts(pair.sessions[0]).seconds(to - from));
  };
  return (
    <>
      <Select<Way> label="Align by" value={way} options={ways} onChange={choose} />
      {way === 'marker' && (
        <TextField
          label="Name"
          value={alignment.by === 'marker' ? alignment.marker : ''}
          placeholder="marker or function"
          onChange={(marker) => marker && apply({ by: 'marker', marker })}
        />
      )}
      {way === 'iteration' && alignment.by === 'iteration' && (
        <TextField
          label="Iteration"
          value={String(alignment.iteration)}
          onChange={(text) => apply({ by: 'iteration', iteration: parseIteration(text) })}
        />
      )}
      {way === 'hand' && (
        <>
          <TextField
            label="Shift B by"
            value={formatSeconds(0 - offset)}
            onChange={(text) => alignByHand(pair, -parseShift(text))}
          />
          <IconButton icon={ChevronLeft} label="Move B left" onClick={() => nudge(-0.01)} />
          <IconButton icon={ChevronRight} label="Move B right" onClick={() => nudge(0.01)} />
        </>
      )}
    </>
  );
}
