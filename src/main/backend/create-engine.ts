import { join } from 'node:path';
import envPaths from 'env-paths';
import { Engine } from '../engine/engine';
import { buildId, workerFile } from './installation';

export const defaultDataFolder = (): string => process.env.IDLEWAVE_DATA || envPaths('idlewave', { suffix: '' }).data;

export function createEngine(cacheFolder?: string, dataFolder = defaultDataFolder()): Engine {
  return new Engine({
    cacheFolder,
    buildId,
    workerFile,
    kernelPatternsFile: join(dataFolder, 'communication-kernels.txt'),
  });
}
