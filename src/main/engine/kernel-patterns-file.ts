import { existsSync } from 'node:fs';
import { type KernelPattern, parseKernelPatterns } from '../../shared/trace/kernel-patterns';
import { readText } from '../simulation/text-file';

/** Each kernel's name is tried against every line, so a longer file would slow reading down. */
const MOST_BYTES = 64 << 10;

/** The communication kernels that the user has named. Most users have no such file. */
export function readKernelPatterns(path: string | undefined): KernelPattern[] {
  return path && existsSync(path) ? parseKernelPatterns(readText(path, MOST_BYTES), path) : [];
}
