import { fstatSync, writeFileSync } from 'node:fs';
import { printable } from '../../shared/text/escape';

const STANDARD_OUTPUT = 1;

/** Writes all of the text, or fails. To a file, `process.stdout` writes what fits on the disk and reports nothing. */
export function print(text: string): void {
  if (!fstatSync(STANDARD_OUTPUT).isFile()) return void process.stdout.write(text);
  try {
    writeFileSync(STANDARD_OUTPUT, text);
  } catch (error) {
    throw Object.assign(error as Error, { path: 'standard output' });
  }
}

/** One line on standard error. */
export function tell(message: string): void {
  process.stderr.write(`idlewave: ${printable(message)}\n`);
}
