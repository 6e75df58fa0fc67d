import { useMemo } from 'react';
import type { WaveReport } from '../../../shared/query/waves/wave-report';
import { type DelayRow, wavesTable } from '../../../shared/sections/waves';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { openPanel } from '../../store/app-store';
import { Button, Name, Section } from '../../ui/controls';
import { DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showWave } from './actions';
import { noWaveReason, SettingsButton, Unavailable } from './parts';

export default function Waves({ session }: PanelProps) {
  return (
    <Answered answer={useQuery(session, 'waveReport', {})}>
      {(report) =>
        report.unavailable ? (
          <Unavailable>{report.unavailable}</Unavailable>
        ) : (
          <div className="split">
            <Delays session={session} report={report} />
            <WaitingKinds session={session} report={report} />
          </div>
        )
      }
    </Answered>
  );
}

function Delays({ session, report }: PanelProps & { report: WaveReport }) {
  const { ticksAt } = useTrace(session);
  const { waves, disturbances, disturbanceCount } = report;
  const table = useMemo(() => wavesTable(waves, disturbances), [waves, disturbances]);
  const show = ({ wave, start, end, location }: DelayRow) =>
    wave
      ? showWave(session, waves.indexOf(wave), wave)
      : session.reveal({ range: { from: ticksAt(start), to: ticksAt(end) }, location });
  return (
    <DataTable {...table} empty={noWaveReason(report)} onRowClick={show}>
      <span className="muted">
        {formatCount(waves.length, 'wave')}
        {disturbanceCount ? `, ${formatCount(disturbanceCount, 'other delay')}` : ''} · threshold{' '}
        {formatSeconds(report.thresholdSeconds ?? 0)} · iteration {formatSeconds(report.iterationSeconds ?? 0)}
      </span>
      {waves.length > 0 && <Button onClick={() => openPanel('wave-front')}>Plots</Button>}
      <SettingsButton />
    </DataTable>
  );
}

const kinds = [
  ['waves', 'Idle waves', 'Delays that travelled from rank to rank'],
  ['delays', 'Other delays', 'One-off delays that made no wave'],
  ['pipeline', 'Pipeline fill', 'Ranks wait one after another while a pipeline fills with work, and while it empties'],
  ['imbalance', 'Steady imbalance', 'Some ranks always have more to do'],
  ['noise', 'Noise', 'The remaining waiting in calls that repeat, caused by small differences between iterations'],
  ['oneOff', 'Outside the loop', 'The remaining waiting in calls that do not repeat, such as those of the set-up'],
] as const;

function WaitingKinds({ session, report: { waiting, slowestRank } }: PanelProps & { report: WaveReport }) {
  const palette = usePalette(session);
  if (!waiting) return null;
  const most = Math.max(...Object.values(waiting)) || 1;
  return (
    <div className="wave-aside">
      <Section title="Waiting, summed over ranks">
        {kinds.map(([kind, name, hint]) => (
          <div key={kind} className={waiting[kind] > 0 ? 'wave-kind' : 'wave-kind faint'} title={hint}>
            <Name>{name}</Name>
            <i
              style={{
                width: `${(100 * waiting[kind]) / most}%`,
                background: kind === 'waves' ? palette.wave : palette.wait,
              }}
            />
            <span>{formatSeconds(waiting[kind])}</span>
          </div>
        ))}
        {waiting.imbalance > most / 10 && <p className="muted">Rank {slowestRank} has the most work.</p>}
      </Section>
    </div>
  );
}
