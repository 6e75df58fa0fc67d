/** Whether an address names this machine. Any port counts, as an SSH tunnel may end on any. */
export function isLoopbackAddress(address: string): boolean {
  return /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?(\/|$)/i.test(address);
}

/** Tells the address of `idlewave serve` from the path of a trace, on a command line. */
export function isServerAddress(word: string): boolean {
  return /^https?:\/\//i.test(word);
}

/**
 * Carries addresses, one to a line, from the command to Electron. Every user of a machine can read a command line, and
 * so a token in it, but not another's environment.
 */
export const ADDRESSES_VARIABLE = 'IDLEWAVE_ADDRESSES';

/** On Linux and macOS, a title takes the place of the command line in the list of processes. */
export function hideCommandLine(): void {
  process.title = 'idlewave';
}
