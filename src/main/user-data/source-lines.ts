import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { SourceLines } from '../../shared/user-data/service';

const LARGEST_SOURCE = 8 << 20;
const LINES_BEFORE = 3;
const LINES_AFTER = 24;
const LONGEST_LINE = 400;
const DEEPEST_TAIL = 8;

/** Where the tracer saw the file, then ever shorter tails of that path near the trace, as after a copy from a cluster. */
function candidates(tracePath: string, file: string): string[] {
  const parts = file
    .split(/[\\/]/)
    .filter((part) => part && part !== '..')
    .slice(-DEEPEST_TAIL);
  const folder = dirname(tracePath);
  const near = [folder, join(folder, '..'), join(folder, '../..')];
  const tails = parts.flatMap((_, first) => near.map((base) => join(base, ...parts.slice(first))));
  // Merely looking at a network path would send the user's credentials to the host that the trace names.
  return isAbsolute(file) && !/^[\\/]{2}/.test(file) ? [file, ...tails] : tails;
}

export async function readSource(
  tracePath: string,
  file: string,
  line: number,
  mayRead: (realPath: string) => boolean,
): Promise<SourceLines | null> {
  for (const candidate of candidates(tracePath, file)) {
    const path = await realpath(candidate).catch(() => null);
    if (path === null || !mayRead(path)) continue;
    const status = await stat(path);
    if (!status.isFile() || status.size === 0 || status.size > LARGEST_SOURCE) continue;
    const text = await readFile(path, 'utf8').catch(() => null);
    if (text === null || text.includes('\0')) continue;
    const lines = text.trimEnd().split(/\r\n?|\n/);
    if (line > lines.length) continue;
    const firstLine = Math.max(1, line - LINES_BEFORE);
    const shown = lines.slice(firstLine - 1, line + LINES_AFTER);
    return { path, firstLine, lines: shown.map((text) => text.slice(0, LONGEST_LINE)) };
  }
  return null;
}
