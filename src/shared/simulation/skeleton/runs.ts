import type { Machine } from '../machine';
import type { SettingTexts } from './settings';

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
