// The entry of Electron's main process.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog } from 'electron';
import { ADDRESSES_VARIABLE, hideCommandLine, isServerAddress } from '../backend/addresses';
import { declareAppProtocol, handleAppProtocol } from './app-protocol';
import { AppWindow } from './app-window';
import { EngineSupervisor } from './engine-supervisor';
import { openServerWindow } from './server-window';
import { confinePages } from './window';

/** The traces and server addresses on the command line. File managers may give traces as file:// addresses. */
function targetsOf(commandLine: string[]): string[] {
  return commandLine
    .filter((word) => !word.startsWith('-'))
    .slice(process.defaultApp ? 2 : 1)
    .map((word) => (isServerAddress(word) ? word : word.startsWith('file://') ? fileURLToPath(word) : resolve(word)));
}

function run(firstTargets: string[]): void {
  const profileFolder = app.commandLine.hasSwitch('user-data-dir') ? app.getPath('userData') : null;
  const engine = new EngineSupervisor(profileFolder, () => window.send('engineExit', null));
  const window = new AppWindow(engine);

  async function open(targets: string[]): Promise<void> {
    await app.whenReady();
    const paths = targets.filter((target) => !isServerAddress(target));
    if (paths.length > 0 || targets.length === 0) window.show(paths);
    for (const address of targets.filter(isServerAddress))
      await openServerWindow(address).catch(({ message }: Error) => dialog.showErrorBox('Cannot connect', message));
  }

  // Remote desktops on clusters often have no GPU, and Chromium then draws WebGL only if asked to.
  app.commandLine.appendSwitch('enable-unsafe-swiftshader');
  declareAppProtocol();
  app.whenReady().then(() => {
    confinePages();
    handleAppProtocol();
    engine.start();
    engine.openAhead(firstTargets.filter((target) => !isServerAddress(target)));
  });
  open(firstTargets);

  app.on('second-instance', (_event, _commandLine, _folder, targets) => open(targets as string[]));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });
  app.on('activate', () => open([]));
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    engine.stop().then(() => app.exit());
  });
}

const given = targetsOf(process.argv);
if (given.some(isServerAddress)) hideCommandLine();
const targets = [...given, ...(process.env[ADDRESSES_VARIABLE]?.split('\n').filter(Boolean) ?? [])];
delete process.env[ADDRESSES_VARIABLE];

// A second process could not open the profile's IndexedDB, so it hands its traces to the first.
if (app.requestSingleInstanceLock(targets)) run(targets);
else app.quit();
