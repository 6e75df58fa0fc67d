// Draws the pictures of docs/simulation.md, with the built command.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const pictures = {
  speed: 'halo --ranks 48 --iterations 20 --distance 3 --waits distance --delay 24:4:40ms',
  decay: 'halo --ranks 32 --iterations 40 --noise 10% --delay 2:3:40ms',
  collision: 'halo --delay 3:2:50ms --delay 12:2:20ms',
  'memory-bound': 'triad --ranks 20 --iterations 40 --delay 5:4:50ms',
  'compute-bound': 'halo --ranks 20 --iterations 40 --work 12ms --delay 5:4:50ms',
  sharing: 'examples/skeletons/two-kernels.ts --ranks 10',
};

const scratch = mkdtempSync(join(tmpdir(), 'idlewave-'));
const env = { ...process.env, IDLEWAVE_CACHE: join(scratch, 'cache') };
const idlewave = (...words) => execFileSync(process.execPath, ['bin/idlewave.js', ...words], { env, stdio: 'inherit' });
mkdirSync('docs/pictures', { recursive: true });
try {
  for (const [name, words] of Object.entries(pictures)) {
    const trace = join(scratch, name);
    const look = [
      '--overlays',
      name.endsWith('bound') ? 'waits' : 'waits,waves',
      '--width',
      '900',
      '--height',
      '320',
      '--title',
      `idlewave simulate ${words}`,
    ];
    idlewave('simulate', ...words.split(' '), '-o', trace);
    idlewave('render', trace, '-o', `docs/pictures/simulated-${name}.svg`, ...look);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
