const BAR_WIDTH = 30;
/** Work that ends sooner shows no bar at all. */
const QUIET_MILLISECONDS = 200;

/** One line on standard error, if that is a terminal. */
export class ProgressBar {
  private readonly start = Date.now();
  private line = '';

  show(label: string, fraction?: number): void {
    if (!process.stderr.isTTY || Date.now() - this.start < QUIET_MILLISECONDS) return;
    if (fraction === undefined) this.write(`${label}…`);
    else {
      const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      this.write(`${label} ${bar} ${Math.floor(fraction * 100)}%`);
    }
  }

  clear(): void {
    this.write('');
  }

  private write(line: string): void {
    if (line !== this.line) process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.line = line;
  }
}
