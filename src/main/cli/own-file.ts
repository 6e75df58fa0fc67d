import { access, constants, open, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { type Permission, refuseToReplaceInputs } from '../engine/inputs';

async function beginsWith(path: string, start: string): Promise<boolean> {
  const file = await open(path);
  try {
    const expected = Buffer.from(start);
    return expected.equals((await file.read(Buffer.alloc(expected.length))).buffer);
  } finally {
    await file.close();
  }
}

/**
 * Refuses a path that cannot be written, before the work begins. A file that is there may be replaced if it is empty,
 * if its `start` shows that the same command wrote it, or with `force`; but never if it is one of the `inputs`.
 */
export async function checkOutput(path: string, start: string, { force, inputs }: Permission): Promise<void> {
  refuseToReplaceInputs([path], inputs);
  await access(dirname(path), constants.W_OK);
  const status = await stat(path).catch(() => null);
  if (!status) return;
  if (!status.isFile()) throw new InputError(`${path} is not a plain file; choose another name.`);
  if (!force && status.size > 0 && !(await beginsWith(path, start)))
    throw new InputError(
      `${path} exists, and idlewave did not write it or it was edited since; choose another name, or add --force to replace it.`,
    );
}
