import { writeOtf2 } from '../../shared/convert/otf2/write-otf2';
import { type ReplayInput, replayNeeds } from '../../shared/simulation/replay/measured-run';
import { Replay } from '../../shared/simulation/replay/replay';
import { replayedTrace } from '../../shared/simulation/replay/replayed-trace';
import { type ReplayReport, reportOf } from '../../shared/simulation/replay/report';
import type { Scenario } from '../../shared/simulation/replay/scenario';
import type { SimulationReport } from '../../shared/simulation/skeleton/runs';
import { outputTo } from '../disk/write-atomically';
import { type SkeletonOrder, simulate } from '../simulation/simulate';
import { inputFor, type Subject } from './subject';

export interface RunJob {
  source: SkeletonOrder | { subject: Subject; scenario: Scenario };
  folder: string;
  name: string;
}

export async function writeRun({ source, folder, name }: RunJob): Promise<SimulationReport | ReplayReport> {
  if ('scenario' in source) {
    const input = inputFor({ needs: replayNeeds }, source.subject) as ReplayInput;
    const replay = new Replay(input, source.scenario);
    const trace = replayedTrace(replay);
    writeOtf2(outputTo(folder), name, trace.definitions, trace.start, trace.source);
    return reportOf(input, replay);
  }
  const simulation = await simulate(source);
  const trace = simulation.toTrace();
  writeOtf2(outputTo(folder), name, trace.definitions, 0, trace.source);
  return simulation.report;
}
