import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../support/random';
import { filesOf } from './kineto';
import { healthyJob, simulateJob } from './simulated-job';

/** Makes a folder with a file for each rank, and returns it. */
export function writeRanks(folder, ranks) {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(filesOf(ranks))) writeFileSync(join(folder, name), text);
  return folder;
}

/** Writes a run on four GPUs, of which that of rank 2 is slow, and returns its folder. */
export function writeSlowGpuJob(parent) {
  const job = { ...healthyJob(seededRandom(1)), ranks: 4, slowRank: 2, slowdown: { kernels: 1.6 } };
  return writeRanks(join(parent, 'training'), simulateJob(job, 1).files);
}
