import { useMemo, useState } from 'react';
import type { IterationMeasure } from '../../../shared/analysis/iterations/measures';
import type { QueryResult } from '../../../shared/query/registry/queries';
import type { Outlier } from '../../../shared/query/waves/iteration-map';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { shortNames } from '../../../shared/text/short-names';
import { NONE, type Rank } from '../../../shared/trace/definitions';
import { PanelBar, Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { binnedAxis, binnedRankAxis, HeatMap } from '../../ui/heat-map';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { type TraceFacts, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showIteration } from './actions';
import { Unavailable } from './parts';
import { MarkerSelect } from './settings';
import { measureOptions } from './wording';

interface Cell {
  rank: Rank;
  iteration: number;
}

const outlierColumns = ({ rankNumber }: TraceFacts): Column<Outlier>[] => [
  { title: 'Rank', value: (row) => rankNumber(row.rank), unit: 'index', width: 56 },
  { title: 'Iteration', value: (row) => row.iteration, unit: 'index', width: 76 },
  {
    title: 'Excess',
    value: (row) => row.excess,
    unit: 'seconds',
    bar: true,
    width: 88,
    hint: 'How much longer it took than the median iteration of its rank',
  },
];

export default function Iterations({ session }: PanelProps) {
  const [measure, setMeasure] = usePanelState<IterationMeasure>('measure', 'computation');
  const answer = useQuery(session, 'iterationMap', { measure });
  const map = answer.data;
  const trace = useTrace(session);
  const columns = useMemo(() => outlierColumns(trace), [trace]);
  const [picked, setPicked] = useState<Cell | null>(null);
  const pick = ({ rank, iteration }: Cell) => {
    setPicked({ rank, iteration });
    showIteration(session, rank, iteration);
  };
  return (
    <div className="split">
      <div className="fill">
        <PanelBar>
          <Segmented<IterationMeasure> label="Measure" value={measure} options={measureOptions} onChange={setMeasure} />
          <MarkerSelect session={session} />
          <span className="spacer" />
          {map?.unavailable === null && (
            <span className="muted">
              {formatCount(map.count, 'iteration')} of {formatSeconds(map.iterationSeconds)}
            </span>
          )}
        </PanelBar>
        <Answered answer={answer}>
          {(data) =>
            data.unavailable ? (
              <Unavailable>{data.unavailable}</Unavailable>
            ) : (
              <Cells trace={trace} map={data} onPick={pick} />
            )
          }
        </Answered>
        {picked && <Growth session={session} {...picked} />}
      </div>
      {map?.unavailable === null && (
        <div className="wave-aside">
          <DataTable
            label="Outliers"
            rows={map.outliers}
            columns={columns}
            empty="No iteration stands out from the rest of its rank."
            onRowClick={pick}
          >
            <span className="muted">Outliers</span>
          </DataTable>
        </div>
      )}
    </div>
  );
}

function Growth({ session, rank, iteration }: PanelProps & Cell) {
  const { definitions, rankNumber } = useTrace(session);
  const { data, loading } = useQuery(session, 'iterationGrowth', { rank, iteration });
  if (!data || loading) return <p className="iteration-growth" />;
  const { seconds, region, excess } = data;
  return (
    <p className="iteration-growth" role="status">
      Iteration {iteration} took {formatSeconds(seconds)} on rank {rankNumber(rank)}
      {excess > 0 && (
        <>
          , with {formatSeconds(excess)} more than usual{' '}
          {region === NONE ? (
            'between calls'
          ) : (
            <>
              in <strong title={definitions.regions[region].name}>{shortNames(definitions.regions)[region]}</strong>
            </>
          )}
        </>
      )}
      .
    </p>
  );
}

function Cells({
  trace,
  map,
  onPick,
}: {
  trace: TraceFacts;
  map: QueryResult<'iterationMap'>;
  onPick(cell: Cell): void;
}) {
  const { columns, rows, count, rankOfCell, iterationOfCell } = map;
  const x = useMemo(() => binnedAxis('Iteration', columns, count), [columns, count]);
  const y = useMemo(() => binnedRankAxis(trace.definitions, rows), [trace, rows]);
  return (
    <HeatMap
      label="Iterations by rank"
      values={map.seconds}
      x={x}
      y={y}
      format={formatSeconds}
      describe={(column, row) => {
        const cell = row * columns + column;
        return (
          rankOfCell[cell] !== NONE && `Rank ${trace.rankNumber(rankOfCell[cell])}, iteration ${iterationOfCell[cell]}`
        );
      }}
      onPick={(column, row) => {
        const cell = row * columns + column;
        if (rankOfCell[cell] !== NONE) onPick({ rank: rankOfCell[cell], iteration: iterationOfCell[cell] });
      }}
    />
  );
}
