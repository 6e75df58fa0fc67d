import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, run } from '../support/command';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';

test('info and analyze print text, or JSON', { timeout: 60_000 }, () =>
  inScratchFolder(async (folder) => {
    const info = JSON.parse((await run(['info', example, '--json'], folder)).stdout);
    expect(info).toMatchObject({ ranks: 16, locations: 16, events: 9442, messages: 900 });
    expect(info.health).toMatchObject([{ kind: 'clockRepair', count: 23 }]);

    const { stdout } = await run(['analyze', example], folder);
    expect(stdout).toMatch(/Health\n.*Findings\n {2}1\. Idle wave from rank 5.*Start-up and shut-down.*Critical path/s);

    const raw = JSON.parse((await run(['analyze', example, '--json', '--no-clock-correction'], folder)).stdout);
    expect(raw.waits.lateSender).toBeCloseTo(0.7805, 4);
    expect(raw.trace.health).toMatchObject([{ kind: 'clockViolation' }]);
  }),
);

test.skipIf(sharedIsMissing)('analyze writes a filter file, but never over another', { timeout: 60_000 }, () =>
  inScratchFolder(async (folder) => {
    const [trace, filter] = [join(folder, 'trace'), join(folder, 'scorep.filter')];
    writeOtf2(trace, '--ranks 2 --iterations 10 --kernels 500 --functions 2');
    expect((await run(['analyze', trace, '--scorep-filter', filter], folder)).stdout).toContain('Tiny functions');
    expect(readFileSync(filter, 'utf8')).toContain('EXCLUDE kernel_0\n');

    writeFileSync(filter, 'mine');
    expect(await run(['analyze', trace, '--scorep-filter', filter], folder)).toMatchObject({ status: 1 });
    expect(readFileSync(filter, 'utf8')).toBe('mine');
  }),
);
