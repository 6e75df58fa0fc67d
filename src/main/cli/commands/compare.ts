import type { Command } from 'commander';
import type { Both, NameRule } from '../../../shared/analysis/compare/names';
import { InputError } from '../../../shared/base/input-error';
import type { Manifest } from '../../../shared/index/manifest';
import type { Comparison } from '../../../shared/query/compare/compare-runs';
import type { FunctionChange } from '../../../shared/query/compare/functions';
import {
  caveatsOf,
  changeOf,
  describeDivergence,
  describeRuntime,
  formatChange,
  namesOf,
  regionOf,
  splitRows,
} from '../../../shared/query/compare/wording';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import { jsonOption, wholeNumber } from '../options';
import { type Column, printResult, table } from '../output';
import { withEngine } from '../with-trace';

interface Options {
  pair?: string[];
  clockCorrection: boolean;
  iterationMarker?: string;
  top: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Compare two runs call by call: where they first part, what changed, and their idle waves.')
    .argument('<A>', 'the trace to compare against')
    .argument('<B>', 'the other trace; changes are B less A')
    .option(
      '--pair <NAME=NAME>',
      'a function of A and its other name in B; may be repeated',
      (text: string, earlier: string[] = []) => [...earlier, text],
    )
    .option('--no-clock-correction', 'use times as recorded, even where messages run backwards')
    .option('--iteration-marker <FUNCTION>', 'the function whose calls start iterations')
    .option('--top <N>', 'the number of rows in each table; JSON has all', wholeNumber(1), 10)
    .addOption(jsonOption())
    .action(async (a: string, b: string, { pair = [], top, json, ...options }: Options) => {
      const comparison = await withEngine(async ({ engine, open }) => {
        const traces = await open([a, b]);
        const manifests = await Promise.all(traces.map(({ indexed }) => indexed));
        const names = pair.map((text) => ruleOf(text, manifests));
        const runs = traces.map((trace) => ({ trace, options }));
        const result = await engine.task('compareRuns', runs, { names });
        checkApplied(names, result);
        return result;
      });
      const { map: _, ...reported } = comparison;
      printResult(reported, { json }, () => describe(comparison, top));
    });
}

/** Names may hold "=" themselves, so the traces decide where the text is split. */
function ruleOf(text: string, manifests: Manifest[]): NameRule {
  const isKnown = (name: string) =>
    manifests.some(({ definitions }) => definitions.regions.some((r) => r.name === name));
  for (const { index } of text.matchAll(/=/g)) {
    const names: Both<string> = [text.slice(0, index).trim(), text.slice(index + 1).trim()];
    if (names.every(isKnown)) return names;
  }
  throw new InputError(`--pair ${text} does not name two functions; write NAME=NAME as "idlewave profile" lists them.`);
}

function checkApplied(rules: NameRule[], { regions }: Comparison): void {
  const ignored = rules.find((rule) => !regions.some(({ names }) => rule.every((name) => names.includes(name))));
  if (ignored)
    throw new InputError(
      `--pair ${ignored.join('=')} cannot apply; name a function that only A calls, and one that only B does.`,
    );
}

function pairColumns<Row>(of: (row: Row) => Both<number>): Column<Row>[] {
  return [
    { title: 'A', cell: (row) => formatSeconds(of(row)[0]) },
    { title: 'B', cell: (row) => formatSeconds(of(row)[1]) },
    { title: 'Change', cell: (row) => formatChange(changeOf(of(row))) },
  ];
}

function describe(comparison: Comparison, top: number): string[] {
  const { regions, divergences, waves, unavailable } = comparison;
  const section = <Row>(title: string, rows: Row[], columns: Column<Row>[], empty?: string) => {
    if (rows.length === 0) return empty ? ['', title, empty] : [];
    const rest = rows.length > top ? [`and ${formatCount(rows.length - top, 'more row')} (see --top)`] : [];
    return ['', title, ...table(rows.slice(0, top), columns), ...rest];
  };
  const name = { title: 'Function', cell: namesOf, align: 'left' } as const;
  const waveRows = waves.flatMap((pair, at) =>
    pair.flatMap((wave, side) =>
      wave ? { ...wave, label: `${at + 1} ${pair[1 - side] ? '' : 'only '}in ${'AB'[side]}` } : [],
    ),
  );
  return [
    describeRuntime(comparison),
    `First divergence: ${describeDivergence(comparison)}`,
    ...caveatsOf(comparison),
    '',
    'From MPI_Init to MPI_Finalize, on the mean rank',
    ...table<{ part: string; seconds: Both<number> }>(splitRows(comparison), [
      { title: '', cell: ({ part }) => part, align: 'left' },
      ...pairColumns(({ seconds }: { seconds: Both<number> }) => seconds),
    ]),
    ...section('Calls that differ by more than noise and waiting', divergences ?? [], [
      { title: 'Change', cell: ({ excess }) => formatChange(excess) },
      { title: 'Rank', cell: ({ rank }) => String(rank) },
      { title: 'Start in A', cell: ({ start }) => formatSeconds(start[0]) },
      { title: 'Start in B', cell: ({ start }) => formatSeconds(start[1]) },
      { title: 'Function', cell: regionOf, align: 'left' },
    ]),
    ...section(
      'Exclusive time, summed over ranks and threads',
      regions.filter(({ exclusive }) => changeOf(exclusive) !== 0),
      [...pairColumns<FunctionChange>(({ exclusive }) => exclusive), name],
      'No function differs.',
    ),
    ...section(
      'Idle waves',
      waveRows,
      [
        { title: 'Wave', cell: ({ label }) => label, align: 'left' },
        { title: 'Origin', cell: ({ originRank }) => `rank ${originRank}` },
        { title: 'Start', cell: ({ start }) => formatSeconds(start) },
        { title: 'Amplitude', cell: ({ amplitude }) => formatSeconds(amplitude) },
        { title: 'Speed', cell: ({ hopsPerSecond }) => `${formatNumber(hopsPerSecond)} hops/s` },
        { title: 'Reached', cell: ({ ranksReached }) => formatCount(ranksReached, 'rank') },
        { title: 'Waiting', cell: ({ waiting }) => formatSeconds(waiting) },
      ],
      unavailable.waves ?? 'Neither run has one.',
    ),
    ...section(
      'Calls without a partner',
      regions.filter(({ unpaired }) => unpaired?.some(Boolean)),
      [
        ...[0, 1].map((side) => ({
          title: `In ${'AB'[side]}`,
          cell: ({ unpaired }: FunctionChange) => formatNumber(unpaired?.[side] ?? 0),
        })),
        name,
      ],
    ),
  ];
}
