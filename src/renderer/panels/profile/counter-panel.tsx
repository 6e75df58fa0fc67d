import { type ComponentType, useCallback } from 'react';
import { useStore } from 'zustand';
import type { CounterMap } from '../../../shared/query/profile/counters/counter-map';
import { NONE } from '../../../shared/trace/definitions';
import { Button, PanelBar, Select } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { formatLevel } from './counter-units';
import { needingEvents } from './parts';
import { useChoice } from './use-choice';

const BUCKETS = 400;

export interface CounterChartProps extends PanelProps {
  map: CounterMap;
  name: string;
  format(value: number): string;
}

/** A panel that chooses a counter or a ratio, and shows it with `Drawing`. */
export function counterPanel(id: string, Drawing: ComponentType<CounterChartProps>): ComponentType<PanelProps> {
  return needingEvents(function CounterPanel({ session }) {
    const { counters } = useTrace(session).definitions;
    const colourBy = useStore(session.store, (state) => state.view.colourBy);
    const [counter, setCounter] = useChoice(session, `${id} counter`, colourBy.by === 'counter' ? colourBy.counter : 0);
    const [divisor, setDivisor] = useChoice(session, `${id} divisor`, NONE);
    const per = divisor === NONE ? undefined : divisor;
    const question = { ...useScope(session), counter, per, buckets: BUCKETS };
    const answer = useQuery(session, 'counterMap', counters.length > 0 ? question : null);
    const format = useCallback(
      (value: number) => formatLevel(value, counters[counter], counters[divisor]),
      [counters, counter, divisor],
    );
    if (counters.length === 0)
      return (
        <Empty>The trace holds no counters. Score-P records them with SCOREP_METRIC_PAPI or SCOREP_METRIC_PERF.</Empty>
      );

    const options = counters.map(({ name }, index) => [index, name] as const);
    const name = counters[counter].name + (per === undefined ? '' : ` per ${counters[per].name}`);
    return (
      <>
        <PanelBar>
          <Select<number> label="Counter" value={counter} options={options} onChange={setCounter} />
          <Select<number>
            label="Divided by"
            value={divisor}
            options={[[NONE, 'nothing'], ...options]}
            onChange={setDivisor}
          />
          <span className="spacer" />
          {per === undefined && (
            <Button onClick={() => session.changeView({ colourBy: { by: 'counter', counter } })}>
              Colour the timeline
            </Button>
          )}
        </PanelBar>
        <Answered answer={answer}>
          {(map) =>
            map.rows.length > 0 ? (
              <Drawing session={session} map={map} name={name} format={format} />
            ) : (
              <Empty>
                No shown rank has samples of {per === undefined ? 'this counter' : 'both counters'} around this range. A
                value needs a sample before it and one after it.
              </Empty>
            )
          }
        </Answered>
      </>
    );
  });
}
