import { efficiencyTree } from '../../../shared/analysis/efficiency/efficiency-tree';
import { metricNames, waitMetrics } from '../../../shared/analysis/waits/metrics';
import { type Finding, SUMS_ARE_NOT_RUNTIME } from '../../../shared/findings/finding';
import { describeSaving } from '../../../shared/findings/savings';
import type { Report } from '../../../shared/query/report/analyze';
import { formatCount, formatNumber, formatSeconds, formatShare } from '../../../shared/text/format';
import { type Column, table } from '../output';
import { describeInfo } from './describe-info';
import { paragraph, section } from './layout';

const notAvailable = (reason: string) => paragraph(`Not available. ${reason}`);

function firstRows<Row>(rows: Row[], top: number, columns: Column<Row>[]): string[] {
  if (rows.length === 0) return [];
  const more = rows.length > top ? [`and ${formatNumber(rows.length - top)} more (see --top)`] : [];
  return [...table(rows.slice(0, top), columns), ...more];
}

function describeFinding({ title, message, advice, saving, evidence: { range } }: Finding, mark: string): string[] {
  const indent = ' '.repeat(mark.length + 1);
  const place = range ? ` [${formatSeconds(range.from)} to ${formatSeconds(range.to)}]` : '';
  return [
    `${mark} ${title}${place}`,
    ...paragraph([saving && describeSaving(saving), message, advice].filter(Boolean).join(' '), indent),
  ];
}

function describeFindings({ findings }: Report): string[] {
  const ofRun = findings.filter((finding) => finding.section === 'run');
  const apart = findings.filter((finding) => finding.section === 'startupAndShutdown');
  return [
    ...section('Findings', [
      ...ofRun.flatMap((finding, index) => describeFinding(finding, `${index + 1}.`)),
      ...(ofRun.some(({ cost }) => cost !== null) ? paragraph(SUMS_ARE_NOT_RUNTIME) : []),
    ]),
    ...section(
      'Start-up and shut-down',
      apart.flatMap((finding) => describeFinding(finding, '-')),
    ),
  ];
}

function describeEfficiency({ efficiency }: Report): string[] {
  if (efficiency.unavailable) return section('Efficiency', notAvailable(efficiency.unavailable));
  const { from, to } = efficiency.range;
  const rows = table(efficiencyTree(efficiency), [
    { title: '', cell: ({ label, depth }) => '  '.repeat(depth) + label, align: 'left' },
    { title: '', cell: ({ value }) => (value === null ? 'n/a' : formatShare(value)) },
    { title: '', cell: ({ meaning }) => meaning, align: 'left' },
  ]);
  return section(`Efficiency from ${formatSeconds(from)} to ${formatSeconds(to)}`, rows.slice(1));
}

function describeWaits({ waits, waitDetails: { unavailable, incomplete } }: Report): string[] {
  const depthOf = (metric: (typeof metricNames)[number]): number => {
    const { partOf } = waitMetrics[metric];
    return partOf ? 1 + depthOf(partOf) : 0;
  };
  const seen = metricNames.filter((metric) => waits[metric]);
  const rows = table(seen, [
    { title: '', cell: (metric) => '  '.repeat(depthOf(metric)) + waitMetrics[metric].label, align: 'left' },
    { title: '', cell: (metric) => formatSeconds(waits[metric] ?? 0) },
  ]);
  const reasons = (label: string, texts: object) => {
    const distinct = [...new Set(Object.values(texts))];
    return distinct.length > 0 ? paragraph(`${label} ${distinct.join(' ')}`) : [];
  };
  const title = 'Waiting in the whole trace, summed over ranks and threads';
  if (metricNames.every((metric) => waits[metric] === null))
    return section(title, reasons('Not available.', unavailable));
  return section(title, [
    ...(seen.length > 0 ? rows.slice(1) : ['None was found.']),
    ...reasons('Some may be too low.', incomplete),
    ...reasons('Other kinds are not available.', unavailable),
  ]);
}

function describeCauses({ delays }: Report, top: number): string[] {
  const title = 'What caused the waiting';
  if (delays.unavailable) return section(title, notAvailable(delays.unavailable));
  const causes = delays.causes.filter(({ startup }) => !startup);
  const rows = firstRows(causes, top, [
    { title: 'At once', cell: ({ shortTerm }) => formatSeconds(shortTerm) },
    { title: 'Passed on', cell: ({ longTerm }) => formatSeconds(longTerm) },
    { title: 'Rank', cell: ({ rank }) => String(rank) },
    { title: 'Function', cell: ({ region }) => region, align: 'left' },
  ]);
  if (delays.unattributed) rows.push(`No cause was found for ${formatSeconds(delays.unattributed)}.`);
  return section(title, [...rows, ...paragraph(delays.caveat ?? '')]);
}

function describePath({ criticalPath: { seconds, startupSeconds, regions, caveat } }: Report, top: number): string[] {
  if (seconds === null) return [];
  const startup = startupSeconds ? `, of which ${formatSeconds(startupSeconds)} in MPI_Init` : '';
  const onPath = regions.filter((region) => !region.startup && region.exclusive > 0);
  const rows = firstRows(onPath, top, [
    { title: 'On the path', cell: ({ exclusive }) => formatSeconds(exclusive) },
    { title: 'Imbalance', cell: ({ imbalance }) => formatSeconds(imbalance) },
    { title: 'Function', cell: ({ name }) => name, align: 'left' },
  ]);
  return section(`Critical path: ${formatSeconds(seconds)}${startup}`, [...rows, ...paragraph(caveat ?? '')]);
}

function describeWaves({ waves, waveSearch, iterations }: Report, top: number): string[] {
  if (waveSearch.unavailable) return section('Idle waves', notAvailable(waveSearch.unavailable));
  const rows = firstRows(waves, top, [
    { title: 'Start', cell: ({ start }) => formatSeconds(start) },
    { title: 'Delay', cell: ({ amplitude }) => formatSeconds(amplitude) },
    { title: 'Hops/s', cell: ({ hopsPerSecond }) => formatNumber(hopsPerSecond) },
    { title: 'Reached', cell: ({ ranksReached }) => formatCount(ranksReached, 'rank') },
    { title: 'Waiting', cell: (wave) => formatSeconds(wave.waiting + wave.collectiveWaiting) },
    { title: 'Ended by', cell: ({ ending }) => ending, align: 'left' },
    { title: 'Rank', cell: ({ originRank }) => String(originRank) },
    { title: 'Function', cell: ({ originRegion }) => originRegion ?? 'n/a', align: 'left' },
  ]);
  const { iterationSeconds, thresholdSeconds, disturbanceCount } = waveSearch;
  const rhythm = `${iterations.count ? formatCount(iterations.count, 'iteration') : 'Iterations'} of ${formatSeconds(iterationSeconds ?? 0)}.`;
  const others = disturbanceCount ? ` ${formatCount(disturbanceCount, 'delay')} made no wave.` : '';
  return section('Idle waves', [
    ...(rows.length > 0 ? rows : ['None was found.']),
    ...paragraph(`${rhythm} A delay counts from ${formatSeconds(thresholdSeconds ?? 0)}.${others}`),
  ]);
}

/** The sections that hold tables of times. Some may be empty. */
export function describeDetails(report: Report, top: number): string[][] {
  return [describeWaits(report), describeCauses(report, top), describePath(report, top), describeWaves(report, top)];
}

/** Health comes before any conclusion. */
export function describeReport(report: Report, top: number): string[] {
  return [
    ...describeInfo(report.trace),
    ...describeFindings(report),
    ...describeEfficiency(report),
    ...describeDetails(report, top).flat(),
  ];
}
