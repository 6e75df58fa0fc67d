import { create } from 'zustand';
import type { SkeletonFit } from '../../../shared/simulation/fitting/fitted-files';
import type { TextFile } from '../../../shared/text/decode-text';
import { openPanel } from '../../store/app-store';
import type { Session } from '../../store/session';
import { runTask } from '../../ui/use-query';
import { nameOf } from '../../workspace/tabs';
import { changeForm, form } from './form';
import { openSimulation } from './runs';

/** How the skeleton in the form was fitted, until the form gets another. */
export const useFit = create<{ fit: SkeletonFit | null }>(() => ({ fit: null }));

/** Puts a skeleton file into the form. What was typed for the skeleton before would change its run, so that goes. */
export async function takeSkeleton(file: TextFile, fit: SkeletonFit | null = null): Promise<void> {
  const { grid, iterations } = (await import('../../../shared/simulation/skeleton/skeleton-file')).parseSkeleton(file);
  changeForm({ skeleton: file, settings: { ranks: String(grid.ranks), iterations: String(iterations) } });
  useFit.setState({ fit });
}

export async function takeMachine(file: TextFile): Promise<void> {
  (await import('../../../shared/simulation/machine-file')).parseMachine(file.text, file.name);
  changeForm({ machine: file });
}

/** Fits the simulator to a trace, and opens the result beside it. */
export async function fitAndOpen(session: Session): Promise<void> {
  const fit = await runTask([session], 'fitSkeleton', {});
  const { skeleton, machine } = fit.files;
  await takeSkeleton({ ...skeleton, name: `${nameOf(session)} fitted.yml` }, fit);
  await takeMachine(machine);
  openPanel('simulator');
  await openSimulation({ ...form.get(null), settings: {} }, session);
}
