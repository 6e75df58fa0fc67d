import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { diskFiles } from '../../src/main/disk/disk-files';
import { recognise } from '../../src/shared/formats/registry/formats';
import { indexInMemory } from '../../src/shared/index/memory-index';
import { sharedFolder } from './shared-files';

/** Runs `use` with an empty folder, which is gone afterwards. */
export async function inScratchFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'idlewave-test-'));
  try {
    return await use(folder);
  } finally {
    // An app's helper processes may write to their profile for a moment after it has quit.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Reads a trace of any format into an index in memory. */
export function openTrace(path, files = diskFiles) {
  return inScratchFolder(async (scratch) => {
    const { format, source } = recognise(path, files);
    const { definitions, defects, plan } = await format.prepare(source, { files, scratch, progress: () => {} });
    return indexInMemory(definitions, format.reader(definitions, plan, files), defects);
  });
}

/** Writes a trace with the reference library, and returns its exact answers. */
export function writeOtf2(folder, options) {
  execFileSync(join(sharedFolder, 'tools/make-otf2'), [folder, ...options.split(' ').filter(Boolean)]);
  return JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8'));
}

/** `const { trace, truth } = await makeOtf2('--ranks 8 --delay 3:5:8000000')` */
export function makeOtf2(options = '') {
  return inScratchFolder(async (scratch) => {
    const folder = join(scratch, 'trace');
    const truth = writeOtf2(folder, options);
    return { trace: await openTrace(folder), truth };
  });
}
