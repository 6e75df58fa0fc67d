import { recordingAdvice } from '../models/counters/processors';
import { describeParameters, type Parameters } from '../models/inputs/run-parameters';
import { type PopColumn, type PopRow, popRows, popVerdict, type Scaling } from '../models/series/pop-table';
import type { RunTotals } from '../models/series/series';
import { facts, type Report, table, text } from '../report/report';
import { type Column, formatUnit, type Table } from '../report/table';
import { metricColumn, toneOfEfficiency } from './efficiency';

interface Run {
  name: string;
  totals: RunTotals;
}

/** Caches can make a run scale better than perfectly, but far more than that means that the runs do other work. */
const MOST_PLAUSIBLE = 2;

/** In pixels. The columns are narrow, so that many runs fit. */
const [LEAST_RUN_WIDTH, LETTER_WIDTH, PADDING] = [58, 6.5, 19];

const toneOf = (share: number) => (share > MOST_PLAUSIBLE ? 'warning' : toneOfEfficiency(share));

/** A column for each run. `titles` are their headings, and `advice` is what to read from the table. */
export function seriesTable(runs: PopColumn<Run>[]): Table<PopRow> & { titles: string[]; advice: string } {
  const names = runs.map(({ run: { name, totals } }) => name + (totals.machine ? ` on ${totals.machine}` : ''));
  const titles = names.map((name, index) => (names.indexOf(name) < index ? `${name} (${index + 1})` : name));
  const runColumns = titles.map(
    (title, run): Column<PopRow> => ({
      title,
      unit: 'number',
      least: Math.max(LEAST_RUN_WIDTH, title.length * LETTER_WIDTH + PADDING),
      value: ({ values }) => values[run],
      text: ({ values, unit }) => formatUnit(values[run] ?? 0, unit),
      tone: ({ values, unit }) => (unit === 'share' && values[run] !== null ? toneOf(values[run]) : null),
    }),
  );
  const rows = popRows(runs);
  const lacksCounters = runs.some(({ ipc }) => ipc === null);
  const advice = [popVerdict(rows, titles[titles.length - 1]), lacksCounters && recordingAdvice.scalability];
  return {
    label: 'POP table',
    rows,
    columns: [metricColumn, ...runColumns],
    empty: 'The series has no runs.',
    titles,
    advice: advice.filter(Boolean).join(' '),
  };
}

/** What `series` prints. */
export function seriesReport(scaling: Scaling, runs: PopColumn<Run & { parameters: Parameters }>[]): Report {
  const pop = seriesTable(runs);
  const parameters = runs.map(({ run }, at) => [pop.titles[at], describeParameters(run.parameters) || null]);
  return [
    { title: 'Runs and their parameters', blocks: [facts(Object.fromEntries(parameters))] },
    { title: `${scaling === 'weak' ? 'Weak' : 'Strong'} scaling`, blocks: [table(pop)] },
    { blocks: [text(pop.advice)] },
  ];
}
