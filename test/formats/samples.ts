import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writers } from '../../bench/inputs';
import { inScratchFolder } from '../support/open-trace';

export const generatedFormats = Object.keys(writers);
export const textFormats = generatedFormats.filter((format) => format !== 'Perfetto');

/** A generated run in a format: its bytes, and the counts that a reader must find. */
export function sampleOf(format, size = 1) {
  return inScratchFolder((folder) => {
    const path = join(folder, 'trace');
    const truth = writers[format](path, size, 1);
    return { bytes: readFileSync(path), truth };
  });
}
