import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { example, run } from '../support/command';
import { inScratchFolder, openTrace } from '../support/open-trace';

test('convert never replaces a trace by a part of itself', () =>
  inScratchFolder(async (folder) => {
    const trace = join(folder, 'run');
    cpSync(dirname(example), trace, { recursive: true });
    const { status, stderr } = await run(['convert', trace, '-o', trace, '--ranks', '0', '--force'], folder);
    expect([status, stderr]).toEqual([1, expect.stringContaining('traces.otf2 is one of the files that are read')]);
    expect((await openTrace(trace)).definitions.processes).toHaveLength(16);
  }));
