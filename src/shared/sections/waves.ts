import type { ReportedWave, WaveReport } from '../query/waves/wave-report';
import { notAvailable, type Section, table, text } from '../report/report';
import { type Column, secondsColumn, type Table } from '../report/table';
import { formatCount, formatSeconds } from '../text/format';
import { functionColumn, rankColumn } from './columns';

/** A wave, or a delay that made none. */
export type DelayRow = WaveReport['disturbances'][number] & { wave?: ReportedWave };

export const originName = (region: string | null) => region ?? 'untraced code';

export function describeEnding({ ending, metRank, originRank }: ReportedWave): string {
  if (ending === 'collision') return metRank === originRank ? 'Met itself' : `Met rank ${metRank}'s wave`;
  return {
    boundary: 'At the boundary',
    collective: 'In a collective',
    decay: 'Decayed',
    'end of run': 'The run ended',
  }[ending];
}

/** One unit for all rows, so that they sort and export as numbers. */
function speedColumns(waves: readonly ReportedWave[]): Column<DelayRow>[] {
  const [unit, measured, predicted] = waves.every((wave) => wave.ranksPerSecond !== null)
    ? (['Ranks/s', 'ranksPerSecond', 'predictedRanksPerSecond'] as const)
    : (['Hops/s', 'hopsPerSecond', 'predictedHopsPerSecond'] as const);
  return [
    {
      title: unit,
      value: ({ wave }) => wave?.[measured] ?? null,
      unit: 'number',
      hint: 'The measured speed of the wave',
    },
    {
      title: 'Predicted',
      value: ({ wave }) => wave?.[predicted] ?? null,
      unit: 'number',
      hint: `The speed in ${unit.toLowerCase()} that the model σ·κ/T predicts`,
      isDetail: true,
    },
  ];
}

export function wavesTable(
  waves: readonly ReportedWave[],
  disturbances: WaveReport['disturbances'] = [],
): Table<DelayRow> {
  return {
    label: 'Waves',
    rows: [
      ...waves.map((wave) => ({ ...wave, rank: wave.originRank, region: wave.originRegion, wave })),
      ...disturbances,
    ],
    columns: [
      rankColumn,
      { ...functionColumn(({ region }) => originName(region), 'Delayed in'), least: 100 },
      secondsColumn('Start', 'onset'),
      secondsColumn('Delay', 'amplitude'),
      ...speedColumns(waves),
      {
        title: 'Reach',
        value: ({ wave }) => wave?.ranksReached ?? null,
        text: ({ wave }) => formatCount(wave?.ranksReached ?? 0, 'rank'),
        unit: 'number',
        width: 76,
      },
      {
        title: 'Waiting',
        value: (row) => row.waiting + row.collectiveWaiting,
        unit: 'seconds',
        bar: true,
        width: 84,
        hint: 'It is summed over ranks, so it is not lost runtime',
      },
      { title: 'Ending', value: ({ wave }) => (wave ? describeEnding(wave) : 'Made no wave'), least: 100 },
    ],
    empty: 'No idle wave was found.',
  };
}

type WaveSearch = Omit<WaveReport, 'waves' | 'disturbances'>;

function describeSearch(
  { iterationSeconds, thresholdSeconds, disturbanceCount }: WaveSearch,
  iterations: number | null,
) {
  const length = formatSeconds(iterationSeconds ?? 0);
  return [
    iterations
      ? `The run has ${formatCount(iterations, 'iteration')} of about ${length}.`
      : `An iteration takes about ${length}.`,
    `Work counts as a delay if it takes at least ${formatSeconds(thresholdSeconds ?? 0)} longer than usual.`,
    ...(disturbanceCount ? [`${formatCount(disturbanceCount, 'delay')} made no wave.`] : []),
  ].join(' ');
}

export function wavesSection(
  waves: ReportedWave[],
  search: WaveSearch,
  iterations: number | null,
  top: number,
): Section {
  const blocks = search.unavailable
    ? [notAvailable(search.unavailable)]
    : [
        waves.length > 0 && text('An idle wave is waiting that travels from rank to rank after one rank was delayed.'),
        table(wavesTable(waves), top),
        text(describeSearch(search, iterations), 'muted'),
      ];
  return { title: 'Idle waves', blocks };
}
