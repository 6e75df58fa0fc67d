import { existsSync } from 'node:fs';
import { splitCut } from '../../shared/convert/cut';

/** Tells a trace's path from the part of it that is asked for, unless a file has that very name. */
export function splitPath(given: string): ReturnType<typeof splitCut> {
  return existsSync(given) ? { path: given, cut: null } : splitCut(given);
}
