import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { InputError } from '../../shared/base/input-error';
import { tell } from './output';

const DONE = 0;
const BAD_INPUT = 1;
const BAD_USAGE = 2;
export const CHECK_FAILED = 3;
const CLEAN_UP_MILLISECONDS = 10_000;

/** Options that are each valid but make no sense together. */
export class UsageError extends Error {}

const SYSTEM_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the file system is read-only',
  ENOTDIR: 'a part of that path is not a folder',
  EISDIR: 'it is a folder',
  EEXIST: 'it exists already',
  ENOSPC: 'the disk is full',
  EFBIG: 'the file is larger than the system allows',
  EDQUOT: 'the disk quota is used up',
};

let isInterrupted = false;

export function exitWithError(error: unknown): void {
  // Work fails as it is cleaned up. That is no news, and must not cut the cleaning short.
  if (isInterrupted) return;
  // Commander has printed its message, or the help.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? DONE : BAD_USAGE);
  const { code = '', path, message = String(error), stack } = Object(error) as Partial<NodeJS.ErrnoException>;
  // The reader of a pipe, such as `head`, has seen enough.
  if (code === 'EPIPE') process.exit(DONE);
  const fault = error instanceof InputError ? undefined : SYSTEM_FAULTS[code];
  tell(fault ? `Cannot use ${path ?? 'a file'}: ${fault}.` : message);
  if (process.env.IDLEWAVE_DEBUG) console.error(stack);
  process.exit(error instanceof UsageError ? BAD_USAGE : BAD_INPUT);
}

/** The command did its work, but the result is not what the user demanded. */
export function failCheck(message: string): void {
  tell(message);
  process.exitCode = CHECK_FAILED;
}

/** For a server: a fault in one request must not end the work of all its viewers. */
export function outliveErrors(): void {
  // The terminal or pipe may go before the server does, and telling of that would fail in turn.
  process.stderr.on('error', () => {});
  process.off('uncaughtException', exitWithError).on('uncaughtException', (error) => {
    if (!isInterrupted) tell(`A request failed: ${error?.message}`);
    if (process.env.IDLEWAVE_DEBUG) console.error(error?.stack);
  });
}

/** Runs `cleanUp` before Ctrl+C or a batch system ends the process, until the returned function is called. */
export function beforeInterruption(cleanUp: () => Promise<unknown>): () => void {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  function interrupt(signal: (typeof signals)[number]) {
    const exit = () => process.exit(128 + constants.signals[signal]);
    // npm passes on a Ctrl+C that the terminal has sent to this process too.
    if (isInterrupted) return;
    isInterrupted = true;
    setTimeout(exit, CLEAN_UP_MILLISECONDS);
    cleanUp().finally(exit);
  }
  for (const signal of signals) process.on(signal, interrupt);
  return () => {
    for (const signal of signals) process.off(signal, interrupt);
  };
}
