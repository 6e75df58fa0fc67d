import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { inScratchFolder } from '../support/open-trace';
import { prepareHalo, simgridIsMissing } from './simgrid';
import { secondsOf } from './simulated';

describe.skipIf(simgridIsMissing)('SimGrid', () => {
  it.each([8192, 262_144])(
    'agrees on a halo exchange of %i bytes that spends much of its time in the network',
    (message) =>
      inScratchFolder((folder) => {
        const run = { ranks: 16, iterations: 50, work: 200e-6, delay: 2e-3, message, latency: 50e-6, bandwidth: 2e8 };
        const { words, settings } = prepareHalo(folder, run);
        const reference = Number(execFileSync('smpirun', words, { cwd: folder, encoding: 'utf8' }));
        expect(Math.abs(secondsOf('halo', settings) / reference - 1)).toBeLessThan(0.02);
      }),
  );
});
