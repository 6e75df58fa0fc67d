import { InputError } from '../../shared/base/input-error';
import { VIEW_FILE_ENDING } from '../../shared/user-data/documents';
import { activeSession, host, showDialog } from '../store/app-store';
import { openTab } from './tabs';
import { applyView, readViewFile } from './view-files';

const isView = (name: string) => name.toLowerCase().endsWith(VIEW_FILE_ENDING);

function sessionForView() {
  const session = activeSession();
  if (!session) throw new InputError('A view needs its trace; open the trace first.');
  return session;
}

/** Each trace opens in its own tab, unless two are a pair. A saved view among the paths is applied to the last. */
export async function openPaths(paths: string[], twoArePair = false): Promise<void> {
  const traces = paths.filter((path) => !isView(path));
  if (twoArePair && traces.length === 2) openTab(traces);
  else for (const path of traces) openTab([path]);
  const view = paths.find(isView);
  if (view) await applyView(sessionForView(), await host.userData.readViewFile(view));
}

export async function chooseTrace(kind: 'file' | 'folder'): Promise<void> {
  if (!host.desktop) return showDialog('open');
  const path = await host.desktop.pickTrace(kind);
  if (path) await openPaths([path]);
}

export async function openDropped(files: File[]): Promise<void> {
  if (host.desktop) return openPaths(files.map(host.desktop.pathOfDroppedFile));
  const view = files.find(({ name }) => isView(name));
  if (view) return applyView(sessionForView(), await readViewFile(view));
  showDialog('open');
  throw new InputError('A browser cannot tell where a dropped file lies; choose one of the server’s traces instead.');
}
