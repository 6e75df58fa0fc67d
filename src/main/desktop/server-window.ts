import { InputError } from '../../shared/base/input-error';
import { isLoopbackAddress } from '../backend/addresses';
import { createWindow } from './window';

/** Shows `idlewave serve` in a window of its own. The page comes from the server, so the two always match. */
export async function openServerWindow(typed: string): Promise<void> {
  const address = typed.trim().replace(/^(?!\w+:\/\/)/, 'http://');
  if (!isLoopbackAddress(address))
    throw new InputError(
      'Give the address that "idlewave serve" printed, which starts with http://127.0.0.1, and reach a cluster through an SSH tunnel.',
    );
  const window = createWindow();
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
