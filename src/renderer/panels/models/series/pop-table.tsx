import * as Plot from '@observablehq/plot';
import { type ReactNode, useCallback, useMemo } from 'react';
import { groupBy, sumOf } from '../../../../shared/base/lists';
import { describeParameters } from '../../../../shared/models/inputs/run-parameters';
import { popTable, type Scaling } from '../../../../shared/models/series/pop-table';
import type { RunTotals } from '../../../../shared/models/series/series';
import { seriesTable } from '../../../../shared/sections/series';
import type { Machine } from '../../../../shared/simulation/machine';
import { formatShare } from '../../../../shared/text/format';
import { Chart } from '../../../ui/chart';
import { Button, Checkbox, Segmented } from '../../../ui/controls';
import { DataTable } from '../../../ui/data-table';
import { Answered, Loading } from '../../../ui/empty';
import { columnTrack } from '../../../ui/table-column';
import { usePanelState } from '../../../ui/use-panel-state';
import type { Size } from '../../../ui/use-size';
import { chooseMachine } from '../../simulation/machine-file';
import { useKept } from '../parts/kept';
import { axis, Notes, seriesColour } from '../parts/parts';
import { useRunAnswers, useSeries } from './use-series';
import { NeedsRuns } from './with-measurements';

const LABEL_WIDTH = 120;
const PLOTTED = ['Global efficiency', 'Load balance', 'Communication', 'Computation scalability'];

export default function PopTable() {
  const processor = useKept((kept) => kept.modelProcessor);
  const [machines, setMachines] = usePanelState<Machine[]>('machines', []);
  const answer = useRunAnswers('runTotals', { processor, machines });
  if (answer.data?.runs.length === 0)
    return answer.loading ? (
      <Loading />
    ) : (
      <NeedsRuns>{answer.data.warnings[0] ?? 'The POP table needs a series of runs.'}</NeedsRuns>
    );
  return (
    <Answered answer={answer}>
      {({ runs, warnings }) => (
        <Table runs={runs} warnings={warnings}>
          <Button
            title="Replay every run on the network of a machine file"
            onClick={() => chooseMachine((machine) => setMachines([...machines, machine]))}
          >
            Simulate on…
          </Button>
          {machines.length > 0 && <Button onClick={() => setMachines([])}>Measured only</Button>}
        </Table>
      )}
    </Answered>
  );
}

interface Run {
  path: string;
  name: string;
  answer: RunTotals[];
}

/** Of each set of repetitions, the one with the median runtime. Means of the factors would no longer multiply up. */
function useMedianRuns(runs: Run[]): Run[] {
  const series = useSeries().data;
  return useMemo(() => {
    const parameters = new Map(series?.runs.map((run) => [run.path, describeParameters(run.parameters)]));
    const seconds = ({ answer: [measured] }: Run) => measured.efficiency.seconds;
    return groupBy(runs, ({ path }) => parameters.get(path) ?? path).map(
      (repeats) => repeats.sort((a, b) => seconds(a) - seconds(b))[(repeats.length - 1) >> 1],
    );
  }, [runs, series]);
}

interface TableProps {
  runs: Run[];
  warnings: string[];
  children: ReactNode;
}

function Table({ runs: all, warnings, children }: TableProps) {
  const medians = useMedianRuns(all);
  const [showsAll, setShowsAll] = usePanelState('all runs', true);
  // Runs that differ in no parameter may be from different machines, and are there to be compared.
  const hasRepeats = medians.length > 1 && medians.length < all.length;
  const runs = hasRepeats && !showsAll ? medians : all;
  const [chosen, setScaling] = usePanelState<Scaling | undefined>('scaling', undefined);
  const { scaling, titles, advice, ...table } = useMemo(() => {
    const totals = runs.flatMap(({ name, answer }) => answer.map((totals) => ({ name, totals })));
    const { scaling, columns } = popTable(totals, chosen);
    return { scaling, ...seriesTable(columns) };
  }, [runs, chosen]);
  const { rows } = table;

  const plot = useCallback(
    ({ width }: Size): Plot.PlotOptions => {
      const points = PLOTTED.flatMap((label, index) =>
        titles.map((run, at) => ({
          run,
          label,
          colour: seriesColour(index),
          share: rows.find((row) => row.label === label)?.values[at],
        })),
      );
      const channels = { x: 'run', y: 'share', z: 'label' };
      return {
        x: {
          ...axis(null),
          type: 'point',
          domain: titles,
          ticks: titles.filter((_, at) => at % Math.ceil((titles.length * LABEL_WIDTH) / width) === 0),
        },
        y: { ...axis(null), zero: true, grid: true, ticks: 4, tickFormat: formatShare },
        color: { type: 'identity' },
        marginBottom: 24,
        marks: [
          Plot.line(points, { ...channels, stroke: 'colour' }),
          Plot.dot(points, {
            ...channels,
            fill: 'colour',
            tip: true,
            title: ({ run, label, share }) => `${run}\n${label}: ${formatShare(share)}`,
          }),
        ],
      };
    },
    [rows, titles],
  );

  return (
    <>
      <div className="split pop-split">
        <div
          className="fill pop-table"
          style={{ flexBasis: sumOf(table.columns, (column) => columnTrack(column).least) }}
        >
          <DataTable {...table}>
            <Segmented<Scaling>
              label="Scaling"
              value={scaling}
              options={[
                ['strong', 'Strong'],
                ['weak', 'Weak'],
              ]}
              onChange={setScaling}
            />
            {hasRepeats && <Checkbox label="All repetitions" value={showsAll} onChange={setShowsAll} />}
            {children}
          </DataTable>
        </div>
        <Chart
          label="Efficiencies"
          plot={plot}
          legend={PLOTTED.map((label, index) => ({ label, colour: seriesColour(index) }))}
        />
      </div>
      <Notes warnings={warnings} advice={advice} />
    </>
  );
}
