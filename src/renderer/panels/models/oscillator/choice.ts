import { z } from 'zod';
import { openPanel } from '../../../store/app-store';
import { keptState } from '../../../workspace/kept-state';

const choice = keptState('oscillator.system', z.object({ modelsRun: z.boolean() }), { modelsRun: false });

/** Whether the panel models the trace in sight, rather than the system of its settings. */
export const useModelsRun = () => choice.useValue(null).modelsRun;
export const setModelsRun = (modelsRun: boolean) => choice.change(null, { modelsRun });

export function modelThisRun(): void {
  setModelsRun(true);
  openPanel('oscillator');
}
