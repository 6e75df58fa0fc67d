import { create } from 'zustand';
import { openPanel } from '../../../store/app-store';

/** Whether the panel models the trace in sight, rather than the system of its settings. */
export const useModelsRun = create(() => false);

export function modelThisRun(): void {
  useModelsRun.setState(true);
  openPanel('oscillator');
}
