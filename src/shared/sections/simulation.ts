import { facts, type Report, type Section, table, text } from '../report/report';
import { type Column, secondsColumn } from '../report/table';
import type { SkeletonFit } from '../simulation/fitting/fitted-files';
import type { ReplayReport } from '../simulation/replay/report';
import { describeDifference, describeFit } from '../simulation/replay/wording';
import type { SimulationReport } from '../simulation/skeleton/runs';
import { formatCount, formatSeconds } from '../text/format';

/** The runtime for one value of a swept option. */
interface SweepPoint {
  text: string;
  seconds: number;
}

interface Swept {
  seconds: number;
  sweep?: SweepPoint[];
}

function sweepSection({ sweep, seconds: reference }: Swept): Section {
  const columns: Column<SweepPoint>[] = [
    { title: 'Value', value: (point) => point.text },
    secondsColumn('Runtime', 'seconds'),
    {
      title: 'Change',
      unit: 'seconds',
      value: ({ seconds }) => seconds - reference,
      text: ({ seconds }) => describeDifference(seconds, reference),
    },
  ];
  return { blocks: [sweep && table({ label: 'Sweep', rows: sweep, columns, empty: '' })] };
}

/** What `replay` prints. */
export function replayReport(replay: ReplayReport & Swept): Report {
  const { seconds, measuredSeconds, fitted } = replay;
  const runtimes = {
    Measured: formatSeconds(measuredSeconds),
    Replayed: `${formatSeconds(seconds)}, ${describeDifference(seconds, measuredSeconds)}`,
  };
  return [
    { title: replay.hasInit ? 'Runtime from MPI_Init to MPI_Finalize' : 'Runtime', blocks: [facts(runtimes)] },
    { title: 'The network, as fitted to the trace', blocks: [fitted && facts(describeFit(fitted))] },
    sweepSection(replay),
  ];
}

/** What `simulate` prints. */
export function simulationReport(skeleton: string, run: SimulationReport & Swept): Report {
  const { ranks, seconds, calls } = run;
  const takes = `${skeleton} on ${formatCount(ranks, 'rank')} takes ${formatSeconds(seconds)}`;
  return [{ blocks: [text(`${takes} and makes ${formatCount(calls, 'call')}.`)] }, sweepSection(run)];
}

/** What `fit` prints, and the Simulator panel shows. */
export function fitSection({
  pattern,
  iterations,
  measuredSeconds,
  seconds,
  notes,
}: Omit<SkeletonFit, 'files'>): Section {
  const summary = facts({
    Program: `${formatCount(iterations, 'iteration')} on ${pattern}`,
    Measured: formatSeconds(measuredSeconds),
    Simulated: `${formatSeconds(seconds)}, ${describeDifference(seconds, measuredSeconds)}`,
  });
  return { title: 'The fitted skeleton', blocks: [summary, ...notes.map((note) => text(note, 'muted'))] };
}
