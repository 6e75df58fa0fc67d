import { join } from 'node:path';

// The build puts every module of the main side directly in out/main, so these hold in any of them.
export const workerFile = join(__dirname, 'worker.js');
export const engineProcessFile = join(__dirname, 'engine-process.js');
export const electronInstallerFile = join(__dirname, 'install-electron.js');
export const preloadFile = join(__dirname, '../preload/preload.js');
export const rendererFolder = join(__dirname, '../renderer');
export const packageFolder = join(__dirname, '../..');
export const iconFile = join(packageFolder, 'resources/icon.png');
export const examplePath = join(packageFolder, 'examples/halo-chain/traces.otf2');

/** A hash of the code that reads and analyses, which the build supplies. Cached results of other code are not used. */
export const buildId: string = import.meta.env.BUILD_ID;
export const version: string = import.meta.env.VERSION;
