import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeOtf2 } from '../../test/support/open-trace';

const workloads = {
  small: '--ranks 64 --iterations 460 --delay 20:100:8000000',
  large: '--ranks 1024 --iterations 2900 --delay 100:200:8000000 --allreduce 500',
  deep: '--ranks 4 --iterations 24000 --kernels 500 --functions 5000',
  dense: '--ranks 1024 --iterations 1400 --kernels 1 --distance 4 --noise 0.05 --delay 100:200:8000000 --allreduce 10',
  wide: '--ranks 65536 --iterations 45 --delay 30000:10:8000000',
  huge: '--ranks 4096 --iterations 7200 --delay 100:200:8000000 --allreduce 500',
};

/** `huge` takes 17 GB of disk with its index, so it runs only when it is named. */
export const chosenWorkloads = (process.env.BENCH_WORKLOADS ?? 'small,large,deep,dense,wide').split(',');

/** Generates a trace for as long as `use` takes. With BENCH_TRACES it is kept in that folder for the next time. */
export async function withWorkload(name, use, { seed = process.env.BENCH_SEED ?? 1, more = '' } = {}) {
  const kept = process.env.BENCH_TRACES;
  const parent = kept ?? mkdtempSync(join(tmpdir(), 'idlewave-bench-'));
  const folder = join(parent, more ? `${name}-changed` : name);
  try {
    if (!existsSync(join(folder, 'truth.json'))) writeOtf2(folder, `${workloads[name]} --seed ${seed} ${more}`);
    return await use({
      anchor: join(folder, 'traces.otf2'),
      truth: JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8')),
    });
  } finally {
    if (!kept) rmSync(parent, { recursive: true, force: true });
  }
}
