import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { type Bounds, type BoundsLevel, waterfallOf } from '../../../../shared/models/hardware/bounds';
import { text } from '../../../../shared/report/report';
import { largestGapBlocks } from '../../../../shared/sections/hardware';
import { formatSeconds } from '../../../../shared/text/format';
import { Chart } from '../../../ui/chart';
import { Section } from '../../../ui/controls';
import { Answered, Empty } from '../../../ui/empty';
import { BlocksView } from '../../../ui/report-view';
import { useQuery } from '../../../ui/use-query';
import { useReplay } from '../../../ui/use-replay';
import type { Size } from '../../../ui/use-size';
import type { PanelProps } from '../../panel';
import { axis } from '../parts/parts';
import { HardwareButton, useHardware } from './use-hardware';

const LABEL_WIDTH = 270;

export default function BoundsPanel({ session }: PanelProps) {
  const hardware = useHardware();
  const { mayReplay, isHeldBack, offer, refusal } = useReplay(session);
  const answer = useQuery(session, 'bounds', mayReplay ? hardware : null);
  if (isHeldBack)
    return (
      <Empty title="The bounds need a replay" action={offer}>
        {refusal ?? 'This run is too large to replay unasked.'}
      </Empty>
    );
  return (
    <Answered answer={{ ...answer, loading: answer.loading || !mayReplay }}>
      {(bounds) => (
        <div className="split">
          <div className="fill model-wide">
            <Waterfall bounds={bounds} />
          </div>
          <div className="scroll">
            <Section title="Largest gap" action={<HardwareButton />}>
              <BlocksView
                blocks={[...largestGapBlocks(bounds), ...bounds.warnings.map((warning) => text(warning, 'warning'))]}
              />
            </Section>
          </div>
        </div>
      )}
    </Answered>
  );
}

function Waterfall({ bounds }: { bounds: Bounds }) {
  const plot = useCallback(
    ({ width }: Size): Plot.PlotOptions => {
      const levels = waterfallOf(bounds);
      const available = levels.filter(({ seconds }) => seconds !== null);
      const start = ({ seconds, gap }: BoundsLevel) => (seconds ?? 0) - (gap ?? 0);
      const column = (text: (level: BoundsLevel) => string, dx: number, fill = 'var(--muted)') =>
        Plot.text(levels, { y: 'level', text, frameAnchor: 'left', dx: dx - LABEL_WIDTH, fill });
      return {
        marginLeft: LABEL_WIDTH,
        marginRight: 110,
        marginTop: 0,
        marginBottom: 22,
        x: { ...axis(null), zero: true, ticks: 4, tickFormat: formatSeconds },
        y: { axis: null, domain: levels.map(({ level }) => level), padding: 0.2 },
        marks: [
          column(({ level }) => level, 0, 'var(--text)'),
          column(({ adds }) => adds, 74),
          column(({ status }) => status, 202),
          Plot.barX(available, { y: 'level', x1: 0, x2: start, fill: 'var(--border)' }),
          Plot.barX(available, {
            y: 'level',
            x1: start,
            x2: 'seconds',
            fill: ({ level, gap }) => `var(--series-${gap < 0 ? 4 : level === bounds.largestGap.to ? 2 : 1})`,
          }),
          Plot.text(available, {
            y: 'level',
            x: (level) => Math.max(level.seconds, start(level)),
            text: ({ seconds, gap }) => `${formatSeconds(seconds)} (${gap < 0 ? '' : '+'}${formatSeconds(gap)})`,
            dx: 5,
            textAnchor: 'start',
            fill: 'var(--text)',
          }),
          Plot.text(
            levels.filter(({ needs }) => needs),
            {
              y: 'level',
              text: ({ needs }) => `Needs ${needs}`,
              frameAnchor: 'left',
              dx: 4,
              lineWidth: Math.max(4, (width - LABEL_WIDTH) / 11),
              textOverflow: 'ellipsis',
              fill: 'var(--faint)',
            },
          ),
        ],
      };
    },
    [bounds],
  );
  return <Chart label="Bounds" plot={plot} />;
}
