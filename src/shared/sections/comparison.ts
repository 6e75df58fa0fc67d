import type { Comparison } from '../query/compare/compare-runs';
import { caveatsOf, changeOf, describeDivergence, describeRuntime } from '../query/compare/wording';
import { type Report, type Section, table, text } from '../report/report';
import type { Table } from '../report/table';
import {
  divergencesTable,
  functionChangesTable,
  runtimePartsTable,
  unpairedTable,
  wavePairsTable,
} from './comparison-tables';

/** What `compare` prints. */
export function comparisonReport(comparison: Comparison, top: number): Report {
  const unlessEmpty = <Row>(whole: Table<Row>): Section => ({
    title: whole.label,
    blocks: [whole.rows.length > 0 && table(whole, top)],
  });
  const functions = functionChangesTable(comparison);
  const changed = functions.rows.filter(({ exclusive }) => changeOf(exclusive) !== 0);
  return [
    {
      blocks: [
        text(describeRuntime(comparison), 'strong'),
        text(`First divergence: ${describeDivergence(comparison)}`),
        ...caveatsOf(comparison).map((caveat) => text(caveat, 'warning')),
      ],
    },
    { title: 'Parts of the runtime, from MPI_Init to MPI_Finalize', blocks: [table(runtimePartsTable(comparison))] },
    unlessEmpty(divergencesTable(comparison)),
    {
      title: `${functions.label} (${functions.basis.toLowerCase()})`,
      blocks: [table({ ...functions, rows: changed, empty: 'No function differs.' }, top)],
    },
    { title: 'Idle waves', blocks: [table(wavePairsTable(comparison), top)] },
    unlessEmpty(unpairedTable(comparison)),
  ];
}
