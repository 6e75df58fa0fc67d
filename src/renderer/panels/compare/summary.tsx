import type { Divergence } from '../../../shared/query/compare/divergence';
import {
  caveatsOf,
  changeOf,
  describeDivergence,
  formatChange,
  regionOf,
  splitRows,
} from '../../../shared/query/compare/wording';
import { formatSeconds } from '../../../shared/text/format';
import { Button, PanelBar, Section } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { showDivergence } from './actions';
import { bothColumns, changeColumn, colourOfChange, type PageProps } from './columns';

const columns: Column<Divergence>[] = [
  { title: 'Call', value: regionOf },
  { title: 'Rank', value: (row) => row.rank, unit: 'index', width: 56 },
  ...bothColumns<Divergence>('Start', 'seconds', (row) => row.start),
  changeColumn((row) => [0, row.excess], 'B less A, without waiting'),
];

export function Summary({ pair, comparison, choice }: PageProps) {
  const { firstDivergence, divergences, unavailable } = comparison;
  const rows = splitRows(comparison);
  const largest = Math.max(...rows.map(({ seconds }) => Math.abs(changeOf(seconds)))) || 1;
  return (
    <div className="split">
      <div className="fill compare-summary">
        <PanelBar>{choice}</PanelBar>
        <div className="scroll">
          <Section>
            <div className="compare-first">
              <p>
                <strong>First divergence.</strong> {describeDivergence(comparison)}
              </p>
              {firstDivergence && <Button onClick={() => showDivergence(pair, firstDivergence)}>Show</Button>}
            </div>
            <table className="compare-split" aria-label="Parts of the runtime">
              <thead>
                <tr>
                  <th title="From MPI_Init to MPI_Finalize, on the main thread">Mean rank</th>
                  <th>A</th>
                  <th>B</th>
                  <th>Change</th>
                </tr>
              </thead>
              <tbody>
                {rows.map(({ part, seconds }) => (
                  <tr key={part}>
                    <th>{part}</th>
                    <td>{formatSeconds(seconds[0])}</td>
                    <td>{formatSeconds(seconds[1])}</td>
                    <td>{formatChange(changeOf(seconds))}</td>
                    <td>
                      <i
                        style={{
                          width: `${(100 * Math.abs(changeOf(seconds))) / largest}%`,
                          background: colourOfChange(changeOf(seconds)),
                        }}
                      />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            {caveatsOf(comparison).map((caveat) => (
              <p key={caveat} className="warning">
                {caveat}
              </p>
            ))}
          </Section>
        </div>
      </div>
      <div className="fill">
        <DataTable
          label="Calls that differ"
          rows={divergences ?? []}
          columns={columns}
          empty={unavailable.calls ?? 'No single call differs by more than noise and waiting explain.'}
          onRowClick={(row) => showDivergence(pair, row)}
        >
          <span className="muted">Calls that differ</span>
        </DataTable>
      </div>
    </div>
  );
}
