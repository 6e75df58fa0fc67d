import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import { replaceFile } from '../disk/write-atomically';

// A dialog starts in Downloads unless it is told where, so the folder of the last choice is kept here.
const lastFolderFile = (purpose: 'open' | 'save') => join(app.getPath('userData'), `last-${purpose}-folder`);

async function lastFolder(purpose: 'open' | 'save'): Promise<string | null> {
  try {
    const folder = await readFile(lastFolderFile(purpose), 'utf8');
    return (await stat(folder)).isDirectory() ? folder : null;
  } catch {
    return null;
  }
}

/** A full disk must not keep a trace from opening. */
const keepFolderOf = (path: string, purpose: 'open' | 'save') =>
  replaceFile(lastFolderFile(purpose), dirname(path)).catch(() => {});

export async function pickTrace(window: BrowserWindow, kind: 'file' | 'folder'): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open a trace',
    defaultPath: (await lastFolder('open')) ?? app.getPath('home'),
    properties: [kind === 'file' ? 'openFile' : 'openDirectory'],
  });
  const [path = null] = filePaths;
  if (path) await keepFolderOf(path, 'open');
  return path;
}

export async function saveFile(
  window: BrowserWindow,
  suggestedName: string,
  content: Uint8Array,
  inputs: string[],
): Promise<void> {
  const { filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join((await lastFolder('save')) ?? app.getPath('home'), basename(suggestedName)),
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  });
  if (!filePath) return;
  const { refuseToReplaceInputs, refuseToReplaceTrace } = await import('../engine/inputs');
  refuseToReplaceTrace(filePath);
  refuseToReplaceInputs([filePath], inputs);
  await replaceFile(filePath, content).catch((error: NodeJS.ErrnoException) => {
    throw new Error(`${filePath} could not be written (${error.code}): choose another place.`);
  });
  await keepFolderOf(filePath, 'save');
}
