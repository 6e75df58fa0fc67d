import { type ComponentType, useCallback } from 'react';
import type { CounterMap } from '../../../shared/query/counters/counter-map';
import type { SampledCounter } from '../../../shared/query/counters/sampled-layer';
import { NONE } from '../../../shared/trace/definitions';
import { Button, PanelBar, Segmented, Select } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useScope } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { formatLevel, isBytes } from './counter-units';
import { needingEvents } from './parts';

const BUCKETS = 400;

export interface CounterChartProps extends PanelProps {
  map: CounterMap;
  name: string;
  /** Its values are shown in KiB, MiB and so on. */
  binary: boolean;
  format(value: number): string;
}

interface ChooserProps extends PanelProps {
  counters: SampledCounter[];
  Drawing: ComponentType<CounterChartProps>;
}

function Chooser({ session, counters, Drawing }: ChooserProps) {
  const { colourBy } = session.store.getState().view;
  const [chosen, choose] = usePanelState('counter', colourBy.by === 'counter' ? colourBy.counter : NONE);
  const [divisor, setDivisor] = usePanelState('divisor', NONE);
  const [reading, setReading] = usePanelState<'rate' | 'total'>('reading', 'rate');
  const counter = counters.find(({ index }) => index === chosen) ?? counters[0];
  const per = counters.find(({ index }) => index === divisor);
  const hasTotal = counter.accumulated && !per;
  const asRecorded = hasTotal && reading === 'total';
  const question = { counter: counter.index, per: per?.index, asRecorded, buckets: BUCKETS };
  const answer = useQuery(session, 'counterMap', { ...useScope(session), ...question });
  const format = useCallback(
    (value: number) => formatLevel(value, asRecorded ? { ...counter, accumulated: false } : counter, per),
    [counter, per, asRecorded],
  );
  const options = counters.map(({ name, index }) => [index, name] as const);
  const name = per ? `${counter.name} per ${per.name}` : counter.name;
  return (
    <>
      <PanelBar>
        <Select<number> label="Counter" value={counter.index} options={options} onChange={choose} />
        {counters.length > 1 && (
          <Select<number>
            label="Divided by"
            value={divisor}
            options={[[NONE, 'nothing'], ...options]}
            onChange={setDivisor}
          />
        )}
        {hasTotal && (
          <Segmented<typeof reading>
            label="Reading"
            value={reading}
            options={[
              ['rate', 'Rate'],
              ['total', 'Total'],
            ]}
            onChange={setReading}
          />
        )}
        <span className="spacer" />
        {!per && (
          <Button onClick={() => session.changeView({ colourBy: { by: 'counter', counter: counter.index } })}>
            Colour the timeline
          </Button>
        )}
      </PanelBar>
      <Answered answer={answer}>
        {(map) =>
          map.rows.length > 0 ? (
            <Drawing session={session} map={map} name={name} binary={!per && isBytes(counter.unit)} format={format} />
          ) : (
            <Empty>
              No shown rank has samples of {per ? 'both counters' : 'this counter'} that cover this range
              {per && ', or the divisor is zero'}.
            </Empty>
          )
        }
      </Answered>
    </>
  );
}

/** A panel that chooses a counter or a ratio, and shows it with `Drawing`. */
export function counterPanel(Drawing: ChooserProps['Drawing']): ComponentType<PanelProps> {
  return needingEvents(function CounterPanel({ session }) {
    return (
      <Answered answer={useQuery(session, 'sampledCounters', {})}>
        {(counters) =>
          counters.length > 0 ? (
            <Chooser session={session} counters={counters} Drawing={Drawing} />
          ) : (
            <Empty>
              The trace holds no counters. Score-P records them with SCOREP_METRIC_PAPI or SCOREP_METRIC_PERF.
            </Empty>
          )
        }
      </Answered>
    );
  });
}
