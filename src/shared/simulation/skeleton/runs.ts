import type { TextFile } from '../../text/decode-text';
import { type SettingName, type SettingTexts, settingList } from './settings';

/** Its files are only data, so any viewer may have them simulated. */
export interface SkeletonRequest {
  /** The name of a built-in one, or a skeleton file in YAML. */
  skeleton: string | TextFile;
  settings: SettingTexts;
  machine?: TextFile;
}

export const nameOfSkeleton = ({ skeleton }: SkeletonRequest) =>
  typeof skeleton === 'string' ? skeleton : skeleton.name;

export interface SimulationReport {
  seconds: number;
  ranks: number;
  calls: number;
  warnings: string[];
}

/** A name for the run that tells it from other runs of its skeleton: "halo, ranks 64, noise 5%". */
export function titleOfRequest(request: SkeletonRequest): string {
  const isFile = typeof request.skeleton !== 'string';
  const changes = Object.entries(settingList).flatMap(([name, { label, initial, takes }]) => {
    const text = request.settings[name as SettingName];
    const isChanged = text && (text !== initial || (isFile && (name === 'ranks' || name === 'iterations')));
    return isChanged ? [takes === null ? label.toLowerCase() : `${label.toLowerCase()} ${text}`] : [];
  });
  const name = nameOfSkeleton(request).replace(/\.ya?ml$/i, '');
  return changes.length > 0 ? [name, ...changes].join(', ') : `${name} simulated`;
}
