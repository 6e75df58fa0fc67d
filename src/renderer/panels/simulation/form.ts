import { create } from 'zustand';
import { builtIns } from '../../../shared/simulation/skeleton/built-in';
import type { SkeletonRequest } from '../../../shared/simulation/skeleton/runs';
import { generalSettings, type SettingName } from '../../../shared/simulation/skeleton/settings';

/** The Simulator form. It outlives its panel, which is made anew for each trace that it opens. */
export const useForm = create<SkeletonRequest>(() => ({ skeleton: 'halo', settings: { delay: '5:4:50ms' } }));

export const settingsOf = (skeleton: string): SettingName[] => [...generalSettings, ...builtIns[skeleton].uses];

/** Without what was typed for other skeletons. */
export function requestOf({ skeleton, settings, machine }: SkeletonRequest): SkeletonRequest {
  return {
    skeleton,
    machine,
    settings: Object.fromEntries(settingsOf(skeleton).map((name) => [name, settings[name]])),
  };
}
