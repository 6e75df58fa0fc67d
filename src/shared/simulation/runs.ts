import type { Machine } from './machine';
import type { ReplayReport } from './replay/report';
import type { SettingTexts } from './skeleton/settings';

export interface SkeletonRequest {
  /** The name of a built-in one. */
  skeleton: string;
  settings: SettingTexts;
  machine?: Machine;
}

export interface SimulationReport {
  seconds: number;
  ranks: number;
  calls: number;
  warnings: string[];
}

/** A run that was written as a trace. */
export type MadeRun = { path: string } & (SimulationReport | ReplayReport);

/** The folder, in the engine's cache, of the runs that the window makes. */
export const RUNS_FOLDER = 'simulated-runs';
