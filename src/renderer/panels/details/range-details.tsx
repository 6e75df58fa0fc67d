import { useStore } from 'zustand';
import { sumOf } from '../../../shared/base/lists';
import { formatSeconds, formatShare } from '../../../shared/text/format';
import type { TimeRange } from '../../../shared/trace/definitions';
import { Facts, FunctionName, Section, Swatch } from '../../ui/controls';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { formatMoment, Heading } from './heading';

const MOST_FUNCTIONS = 8;

export function RangeDetails({ session, range }: PanelProps & { range: TimeRange }) {
  const trace = useTrace(session);
  const palette = usePalette(session);
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const profile = useQuery(session, 'functionProfile', { range, ranks });
  return (
    <>
      <Section>
        <Heading title="Range" />
        <Facts
          facts={{
            Duration: <strong>{formatSeconds(trace.seconds(range.to - range.from))}</strong>,
            Start: formatMoment(range.from, trace),
            End: formatMoment(range.to, trace),
          }}
        />
      </Section>
      <Section title={`Exclusive time of ${ranks ? 'the shown' : 'all'} ranks`}>
        <Answered answer={profile}>
          {(rows) => {
            const total = sumOf(rows, (row) => row.exclusive);
            if (total === 0) return <p className="muted">No function ran in this range.</p>;
            return rows.slice(0, MOST_FUNCTIONS).map(({ region, name, exclusive }) => (
              <div key={region} className="list-line">
                <Swatch colour={palette.region(trace.definitions.regions[region])} />
                <FunctionName>{name}</FunctionName>
                <span className="spacer" />
                <span>{formatSeconds(exclusive)}</span>
                <span className="muted share">{formatShare(exclusive / total)}</span>
              </div>
            ));
          }}
        </Answered>
      </Section>
    </>
  );
}
