import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { threadLimits } from '../../src/main/engine/thread-limits';
import { bin, isolatedEnvironment } from '../support/command';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { sharedIsMissing } from '../support/shared-files';

it('starts no thread that does not fit', () => {
  const mebibytes = [-1, 479, 480, 3000, Infinity];
  expect(mebibytes.map((free) => threadLimits(free * 2 ** 20).most)).toEqual([0, 0, 1, 6, Infinity]);
});

it.skipIf(sharedIsMissing || process.platform !== 'linux')(
  'analyses under `ulimit -v` on a login node of 16 cores',
  () =>
    inScratchFolder((folder) => {
      // Large enough to go to threads.
      const truth = writeOtf2(join(folder, 'run'), '--ranks 512 --iterations 150 --delay 50:5:8000000');
      writeFileSync(join(folder, 'cores.cjs'), "require('node:os').availableParallelism = () => 16;");
      for (const kibibytes of [2_000_000, 4_000_000]) {
        const script = `ulimit -v ${kibibytes}; "$0" -r ./cores.cjs "$1" analyze run --json`;
        // glibc allows eight arenas for each real core.
        const env = { ...isolatedEnvironment(join(folder, String(kibibytes))), MALLOC_ARENA_MAX: '128' };
        const { status, stdout, stderr } = spawnSync('sh', ['-c', script, process.execPath, bin], {
          cwd: folder,
          env,
          encoding: 'utf8',
          maxBuffer: Infinity,
        });
        expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
        expect(JSON.parse(stdout).waits.lateSender).toBeCloseTo(truth.seconds.lateSender, 6);
      }
    }),
);
