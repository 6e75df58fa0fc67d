import { useMemo } from 'react';
import type { ReportedWave, WaveReport } from '../../../shared/query/waves/wave-report';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { openPanel } from '../../store/app-store';
import { Button, Name, Section } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showWave } from './actions';
import { noWaveReason, SettingsButton, Unavailable } from './parts';
import { describeEnding, originName } from './wording';

/** A wave, or a delay that made none. */
type Row = WaveReport['disturbances'][number] & { wave?: ReportedWave };

/** One unit for all rows, so that they sort and export as numbers. */
function speedColumns(waves: ReportedWave[]): Column<Row>[] {
  const [unit, measured, predicted] = waves.every((wave) => wave.ranksPerSecond !== null)
    ? (['Ranks/s', 'ranksPerSecond', 'predictedRanksPerSecond'] as const)
    : (['Hops/s', 'hopsPerSecond', 'predictedHopsPerSecond'] as const);
  return [
    { title: unit, value: ({ wave }) => wave?.[measured] ?? null, unit: 'number', hint: 'The measured speed' },
    { title: 'Predicted', value: ({ wave }) => wave?.[predicted] ?? null, unit: 'number', hint: `${unit}, as σ·κ/T` },
  ];
}

const columnsFor = (waves: ReportedWave[]): Column<Row>[] => [
  { title: 'Rank', value: (row) => row.rank, unit: 'index', width: 52 },
  { title: 'Delayed in', value: (row) => originName(row.region), least: 100 },
  { title: 'Start', value: (row) => row.start, unit: 'seconds' },
  { title: 'Delay', value: (row) => row.amplitude, unit: 'seconds' },
  ...speedColumns(waves),
  {
    title: 'Reach',
    value: ({ wave }) => wave?.ranksReached ?? null,
    render: ({ wave }) => wave && formatCount(wave.ranksReached, 'rank'),
    unit: 'number',
    width: 76,
  },
  {
    title: 'Waiting',
    value: (row) => row.waiting + row.collectiveWaiting,
    unit: 'seconds',
    bar: true,
    width: 84,
    hint: 'Summed over ranks, so not the runtime that was lost',
  },
  { title: 'Ending', value: ({ wave }) => (wave ? describeEnding(wave) : 'Made no wave'), least: 100 },
];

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
  const rows = useMemo(
    (): Row[] => [
      ...waves.map((wave) => ({ ...wave, rank: wave.originRank, region: wave.originRegion, wave })),
      ...disturbances,
    ],
    [waves, disturbances],
  );
  const columns = useMemo(() => columnsFor(waves), [waves]);
  const show = ({ wave, start, end, location }: Row) =>
    wave
      ? showWave(session, waves.indexOf(wave), wave)
      : session.reveal({ range: { from: ticksAt(start), to: ticksAt(end) }, location });
  return (
    <DataTable label="Waves" rows={rows} columns={columns} empty={noWaveReason(report)} onRowClick={show}>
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
  ['pipeline', 'Pipeline fill', 'Ranks wait in a row for work to come down a pipeline, and for it to drain'],
  ['imbalance', 'Steady imbalance', 'Some ranks always have more to do'],
  ['noise', 'Noise', 'What is left in recurring calls: small differences from one iteration to the next'],
  ['oneOff', 'Outside the loop', 'What is left in calls that do not recur, such as in set-up'],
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
