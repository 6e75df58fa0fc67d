import { z } from 'zod';
import { builtIns } from '../../../shared/simulation/skeleton/built-in';
import type { SkeletonRequest } from '../../../shared/simulation/skeleton/runs';
import { generalSettings, type SettingName } from '../../../shared/simulation/skeleton/settings';
import { keptState } from '../../workspace/kept-state';

const textFile = z.object({ name: z.string(), text: z.string() });

/** The Simulator form. It belongs to the window, since each run that it makes is another trace. */
export const form = keptState<SkeletonRequest>(
  'simulator.form',
  z.object({
    skeleton: z.union([z.enum(Object.keys(builtIns)), textFile]),
    settings: z.record(z.string(), z.string().optional()),
    machine: textFile.optional(),
  }),
  { skeleton: 'halo', settings: { delay: '5:4:50ms' } },
);

export const changeForm = (change: Partial<SkeletonRequest>) => form.change(null, change);

export const ownSettingsOf = ({ skeleton }: SkeletonRequest) =>
  typeof skeleton === 'string' ? builtIns[skeleton].uses : [];

export const settingsOf = (request: SkeletonRequest): SettingName[] => [...generalSettings, ...ownSettingsOf(request)];

/** Without what was typed for other skeletons. */
export function requestOf(typed: SkeletonRequest): SkeletonRequest {
  return { ...typed, settings: Object.fromEntries(settingsOf(typed).map((name) => [name, typed.settings[name]])) };
}
