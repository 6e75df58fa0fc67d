import type { Comparison } from '../query/compare/compare-runs';
import { changeOf, describeDivergence, describeMatch, describeRuntime } from '../query/compare/wording';
import { type Report, type Section, table, text } from '../report/report';
import type { Table } from '../report/table';
import {
  causesTable,
  divergencesTable,
  functionChangesTable,
  operatorChangesTable,
  runtimePartsTable,
  unpairedTable,
  wavePairsTable,
} from './comparison-tables';

/** What `compare` prints. */
export function comparisonReport(comparison: Comparison, top: number): Report {
  const { related } = comparison;
  const unlessEmpty = <Row>(whole: Table<Row>, most = top): Section => ({
    title: whole.label,
    blocks: [whole.rows.length > 0 && table(whole, most)],
  });
  const functions = functionChangesTable(comparison);
  const changed = functions.rows.filter(({ exclusive }) => changeOf(exclusive) !== 0);
  return [
    {
      blocks: [
        text(describeRuntime(comparison), 'strong'),
        text(describeMatch(comparison), related ? 'muted' : 'warning'),
      ],
    },
    unlessEmpty(causesTable(comparison), Number.POSITIVE_INFINITY),
    { title: 'How the runs differ in structure', blocks: comparison.structure.map(({ message }) => text(message)) },
    { title: 'First divergence', blocks: [!comparison.unavailable.calls && text(describeDivergence(comparison))] },
    unlessEmpty(runtimePartsTable(comparison), Number.POSITIVE_INFINITY),
    unlessEmpty(operatorChangesTable(comparison)),
    unlessEmpty(divergencesTable(comparison)),
    {
      title: `${functions.label} (${functions.basis.toLowerCase()})`,
      blocks: [table({ ...functions, rows: changed, empty: 'No function differs.' }, top)],
    },
    { title: 'Idle waves', blocks: [related && table(wavePairsTable(comparison), top)] },
    unlessEmpty(unpairedTable(comparison)),
  ];
}
