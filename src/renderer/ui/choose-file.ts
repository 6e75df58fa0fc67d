import { InputError } from '../../shared/base/input-error';
import { decodeText, type TextFile } from '../../shared/text/decode-text';
import { formatBytes } from '../../shared/text/format';
import { attempt, host } from '../store/app-store';

/** The file is read here, so it may lie on this computer while the engine runs on another. */
export function chooseFile(mostBytes: number, use: (file: TextFile) => unknown): void {
  const input = Object.assign(document.createElement('input'), { type: 'file' });
  input.onchange = () =>
    attempt(async () => {
      const file = input.files?.[0];
      if (!file) return;
      if (file.size > mostBytes)
        throw new InputError(`${file.name} is larger than ${formatBytes(mostBytes)}, which is the limit.`);
      host.desktop?.protect(file);
      await use({ name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer())) });
    });
  input.click();
}
