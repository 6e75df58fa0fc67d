import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type Session, session } from 'electron';
import { InputError } from '../../shared/base/input-error';
import { isLoopbackAddress } from '../backend/addresses';
import { confineSession, createWindow } from './window';

let serverSession: Session | undefined;

/**
 * Chromium keeps pages and compiled code in files, under addresses that hold the token, so both caches are off.
 * What a page stores itself is kept under its host and port alone, and stays: its tiles, and notes not yet saved.
 */
function sessionForServers(): Session {
  if (serverSession) return serverSession;
  // The cache of code has no switch, but it cannot be made where a file is in the way.
  const noFolder = join(app.getPath('userData'), 'no-code-cache');
  writeFileSync(noFolder, '', { flag: 'a' });
  serverSession = session.fromPartition('persist:servers', { cache: false });
  serverSession.setCodeCachePath(noFolder);
  confineSession(serverSession);
  return serverSession;
}

/** Shows `idlewave serve` in a window of its own. The page comes from the server, so the two always match. */
export async function openServerWindow(typed: string): Promise<void> {
  const address = typed.trim().replace(/^(?!\w+:\/\/)/, 'http://');
  if (!isLoopbackAddress(address))
    throw new InputError(
      'Give the address that "idlewave serve" printed, which starts with http://127.0.0.1, and reach a cluster through an SSH tunnel.',
    );
  const window = createWindow({ session: sessionForServers() });
  window.removeMenu();
  let status = 0;
  window.webContents.once('did-navigate', (_event, _address, code) => {
    status = code;
  });
  // A page that fails to load leaves the status at 0.
  await window.loadURL(address.replace(/\/?$/, '/')).catch(() => {});
  if (status === 200) return;
  if (!window.isDestroyed()) window.destroy();
  throw new InputError(
    status === 0
      ? 'Nothing answers at that address: check that "idlewave serve" and the SSH tunnel are running.'
      : 'The server refused that address: copy all of it, as its token changes with every start.',
  );
}
