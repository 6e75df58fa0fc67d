import { describeDivergence, describeMatch, describeRuntime } from '../../../shared/query/compare/wording';
import { withColumns } from '../../../shared/report/table';
import { causesTable, divergencesTable, runtimePartsTable } from '../../../shared/sections/comparison-tables';
import { warningsOf } from '../../../shared/trace/warnings';
import { Button, PanelBar, Section } from '../../ui/controls';
import { DataTable } from '../../ui/data-table';
import { PlainTable } from '../../ui/report-view';
import { useQuery } from '../../ui/use-query';
import { showDivergence, showPage } from './actions';
import type { PageProps } from './page';

export function Summary({ pair, comparison, choice }: PageProps) {
  const { related, causes, structure } = comparison;
  const infos = [useQuery(pair.sessions[0], 'info', {}), useQuery(pair.sessions[1], 'info', {})];
  const warnings = infos.flatMap(({ data }, side) => warningsOf(data?.health ?? [], `Run ${'AB'[side]}`));
  return (
    <div className="fill">
      <PanelBar>{choice}</PanelBar>
      <div className="scroll compare-summary">
        <Section>
          <p>
            <strong>{describeRuntime(comparison)}</strong>
          </p>
          {causes.length > 0 && <Causes pair={pair} comparison={comparison} />}
          <p className={related ? 'muted' : 'warning'}>{describeMatch(comparison)}</p>
          {!related && (
            <div className="row">
              <Button onClick={() => showPage(pair, 'names')}>Pair names</Button>
            </div>
          )}
        </Section>
        <Section>
          {warnings.map((warning) => (
            <p key={warning} className="warning">
              {warning}
            </p>
          ))}
          {structure.map(({ message }) => (
            <p key={message}>{message}</p>
          ))}
          {!comparison.unavailable.calls && <FirstDivergence pair={pair} comparison={comparison} />}
          <PlainTable {...runtimePartsTable(comparison)} />
        </Section>
      </div>
    </div>
  );
}

type PartProps = Omit<PageProps, 'choice'>;

function Causes({ pair, comparison }: PartProps) {
  const table = causesTable(comparison);
  const render = ({ label, cause }: (typeof table.rows)[number]) => {
    const place = cause?.place;
    if (!place) return cause ? label : <strong>{label}</strong>;
    const title = `${cause.region ?? label}\nShow it in both timelines`;
    return (
      <button type="button" className="compare-cause" title={title} onClick={() => showDivergence(pair, place)}>
        {label}
      </button>
    );
  };
  return <PlainTable {...table} columns={withColumns(table.columns, { Cause: { render } })} />;
}

function FirstDivergence({ pair, comparison }: PartProps) {
  const { firstDivergence } = comparison;
  return (
    <div className="compare-first">
      <p>
        <strong>First divergence.</strong> {describeDivergence(comparison)}
      </p>
      {firstDivergence && <Button onClick={() => showDivergence(pair, firstDivergence)}>Show</Button>}
    </div>
  );
}

export function Divergences({ pair, comparison, choice }: PageProps) {
  return (
    <DataTable {...divergencesTable(comparison)} onRowClick={(row) => showDivergence(pair, row)}>
      {choice}
      <span className="muted">Single calls that differ</span>
    </DataTable>
  );
}
