import { basename } from 'node:path';
import { type BrowserWindow, dialog } from 'electron';
import { replaceFile } from '../disk/write-atomically';

export async function pickTrace(window: BrowserWindow, kind: 'file' | 'folder'): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open a trace',
    properties: [kind === 'file' ? 'openFile' : 'openDirectory'],
  });
  return filePaths[0] ?? null;
}

export async function saveFile(
  window: BrowserWindow,
  suggestedName: string,
  content: Uint8Array,
  inputs: string[],
): Promise<void> {
  const { filePath } = await dialog.showSaveDialog(window, {
    defaultPath: basename(suggestedName),
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  });
  if (!filePath) return;
  const { refuseToReplaceInputs, refuseToReplaceTrace } = await import('../engine/inputs');
  refuseToReplaceTrace(filePath);
  refuseToReplaceInputs([filePath], inputs);
  await replaceFile(filePath, content).catch((error: NodeJS.ErrnoException) => {
    throw new Error(`${filePath} could not be written (${error.code}): choose another place.`);
  });
}
