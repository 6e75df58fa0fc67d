import { Engine } from '../engine/engine';
import { buildId, workerFile } from './installation';

export function createEngine(cacheFolder?: string): Engine {
  return new Engine({ cacheFolder, buildId, workerFile });
}
