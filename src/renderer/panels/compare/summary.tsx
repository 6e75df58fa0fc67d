import { caveatsOf, describeDivergence } from '../../../shared/query/compare/wording';
import { divergencesTable, runtimePartsTable } from '../../../shared/sections/comparison-tables';
import { warningsOf } from '../../../shared/trace/warnings';
import { Button, PanelBar, Section } from '../../ui/controls';
import { DataTable } from '../../ui/data-table';
import { PlainTable } from '../../ui/report-view';
import { useQuery } from '../../ui/use-query';
import { showDivergence } from './actions';
import type { PageProps } from './page';

export function Summary({ pair, comparison, choice }: PageProps) {
  const { firstDivergence } = comparison;
  const infos = [useQuery(pair.sessions[0], 'info', {}), useQuery(pair.sessions[1], 'info', {})];
  const warnings = infos.flatMap(({ data }, side) => warningsOf(data?.health ?? [], `Run ${'AB'[side]}`));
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
            <PlainTable {...runtimePartsTable(comparison)} />
            {[...warnings, ...caveatsOf(comparison)].map((caveat) => (
              <p key={caveat} className="warning">
                {caveat}
              </p>
            ))}
          </Section>
        </div>
      </div>
      <div className="fill">
        <DataTable {...divergencesTable(comparison)} onRowClick={(row) => showDivergence(pair, row)}>
          <span className="muted">Calls that differ</span>
        </DataTable>
      </div>
    </div>
  );
}
