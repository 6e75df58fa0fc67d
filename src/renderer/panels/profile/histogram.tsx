import { useCallback } from 'react';
import { useStore } from 'zustand';
import type { SummaryRow } from '../../../shared/query/profile/function-summary';
import { shortened } from '../../../shared/scene/scene';
import { formatCount, formatNumber } from '../../../shared/text/format';
import { shortNames } from '../../../shared/text/short-names';
import { NONE, type RegionIndex } from '../../../shared/trace/definitions';
import type { Session } from '../../store/session';
import { PanelBar, Segmented, Select } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { formatAmount } from './counter-units';
import { HistogramBars, HistogramByRank } from './histogram-charts';
import { needingEvents } from './parts';

const BINS = 60;
const LABEL_WIDTH = 300;
/** Any other function is reached by selecting one of its calls. */
const MOST_OPTIONS = 300;

/** The function of the selected call, until the user picks another from the list. Null while that is not known. */
function useFunction(session: Session, functions: SummaryRow[]): [RegionIndex | null, (region: RegionIndex) => void] {
  const { locations } = useTrace(session).definitions;
  const selection = useStore(session.store, (state) => state.selection);
  const costliest = (functions.find(({ calls }) => calls > locations.length) ?? functions[0]).region;
  const [picked, pick] = usePanelState('function', {
    region: costliest,
    over: null as typeof selection,
  });
  const follows = selection?.kind === 'call' && selection !== picked.over;
  const call = useQuery(session, 'callDetails', follows ? selection : null);
  const region = follows && call.data === undefined && call.loading ? null : (call.data?.region ?? picked.region);
  return [region, (region) => pick({ region, over: selection })];
}

function Histogram({ session, functions }: PanelProps & { functions: SummaryRow[] }) {
  const { regions } = useTrace(session).definitions;
  const counters = useQuery(session, 'sampledCounters', {}).data ?? [];
  const palette = usePalette(session);
  const [region, setRegion] = useFunction(session, functions);
  const [counter, setCounter] = usePanelState('counter', NONE);
  const [form, setForm] = usePanelState<'all' | 'ranks'>('form', 'all');
  const chosen = counters.find(({ index }) => index === counter);
  const choice = { ...useScope(session), counter: chosen?.index, bins: BINS };
  const answer = useQuery(session, 'histogram', region === null ? null : { ...choice, region });
  const format = useCallback((value: number) => formatAmount(value, chosen?.unit ?? 's'), [chosen]);
  const label = chosen
    ? `${shortened(chosen.name, LABEL_WIDTH)}, ${chosen.accumulated ? 'increase' : 'mean'} in a call`
    : 'Duration';
  const { data } = answer;
  const facts = data && [
    formatCount(data.calls, 'call'),
    ...(data.calls > 0
      ? [
          `least ${format(data.edges[0])}`,
          `mean ${format(data.mean)}`,
          `most ${format(data.edges[data.edges.length - 1])}`,
        ]
      : []),
    ...(data.leftOut > 0
      ? [`left out: ${formatNumber(data.leftOut)} unfinished or ${chosen ? 'without samples' : 'suspended'}`]
      : []),
  ];
  return (
    <>
      <PanelBar>
        <Select<number>
          label="Function"
          value={region ?? NONE}
          options={functions
            .filter((row, place) => place < MOST_OPTIONS || row.region === region)
            .map((row) => [row.region, shortNames(regions)[row.region]])}
          onChange={setRegion}
        />
        {counters.length > 0 && (
          <Select<number>
            label="Value"
            value={counter}
            options={[[NONE, 'Duration'], ...counters.map(({ name, index }) => [index, name] as const)]}
            onChange={setCounter}
          />
        )}
        <Segmented<typeof form>
          label="Form"
          value={form}
          options={[
            ['all', 'All ranks'],
            ['ranks', 'By rank'],
          ]}
          onChange={setForm}
        />
        <span className="bar-note" title={facts?.join(' · ')}>
          {facts?.join(' · ')}
        </span>
      </PanelBar>
      <Answered answer={answer}>
        {(data) => {
          if (data.calls === 0 || region === null)
            return (
              <Empty>
                No whole call of this function{chosen && ' with samples of this counter'} begins on the shown ranks in
                this range.
              </Empty>
            );
          const common = { session, data, label, format };
          if (form === 'ranks') return <HistogramByRank {...common} />;
          return <HistogramBars {...common} colour={palette.region(regions[region])} />;
        }}
      </Answered>
    </>
  );
}

export default needingEvents(function HistogramPanel({ session }) {
  return (
    <Answered answer={useQuery(session, 'functionSummary', { by: 'function' })}>
      {(functions) =>
        functions.length > 0 ? (
          <Histogram session={session} functions={functions} />
        ) : (
          <Empty>The trace holds no calls.</Empty>
        )
      }
    </Answered>
  );
});
