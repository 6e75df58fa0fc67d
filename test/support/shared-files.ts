import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Reference traces and tools, which live beside the checkout because of their size and their licences. */
export const sharedFolder = resolve(process.env.IDLEWAVE_SHARED ?? '../shared');

/** For `describe.skipIf`. CI must not pass by skipping. */
export const sharedIsMissing = !existsSync(sharedFolder);
if (sharedIsMissing && process.env.CI) throw new Error(`The reference files are missing: ${sharedFolder}`);

export const recorded = (name) => resolve(sharedFolder, 'traces/recorded', name);
/** A file or folder among the programs that were recorded before and after a fix. */
export const inPairs = (...names) => resolve(sharedFolder, 'traces/pairs', ...names);
export const publicTrace = (name) => resolve(sharedFolder, 'traces/public', name);
