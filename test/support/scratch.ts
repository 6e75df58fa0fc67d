import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A fixture, for Vitest and Playwright alike: an empty folder that is removed after the test. */
// biome-ignore lint/correctness/noEmptyPattern: both read a fixture's needs from this pattern
export async function scratchFolder({}, use) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'idlewave-test-')));
  await use(folder);
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
