import type { ReplayReport } from '../simulation/replay/report';
import type { SimulationReport } from '../simulation/skeleton/runs';

/** A run that was written as a trace. */
export type MadeRun = { path: string } & (SimulationReport | ReplayReport);

/** The folder, in the engine's cache, of the runs that the window makes. */
export const RUNS_FOLDER = 'simulated-runs';
