import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { timeCommand } from '../support/measure';

const exchange = `
  const requests = [mpi.irecv((mpi.rank + mpi.size - 1) % mpi.size), mpi.isend((mpi.rank + 1) % mpi.size, 4096)];
  mpi.waitall(requests);`;

const simulated = (iteration, options) => async (folder) => {
  const module = join(folder, 'skeleton.mjs');
  writeFileSync(module, `export default (mpi) => mpi.iterate(() => { ${iteration} });`);
  await timeCommand(['simulate', module, '-o', join(folder, 'run'), '--noise', '2%', ...options.split(' ')], folder);
};

/** Awkward runs of about ten million events. Each writes an OTF2 archive into `folder/run`. */
export const shapes = {
  'all to all': simulated(
    `mpi.compute(1e-3, 'solve');
    const requests = [];
    for (let peer = 0; peer < mpi.size; peer++) if (peer !== mpi.rank) requests.push(mpi.irecv(peer), mpi.isend(peer, 512));
    mpi.waitall(requests);`,
    '--ranks 256 --iterations 20',
  ),
  'deep recursion': simulated(
    `const descend = (depth) => mpi.region(depth % 2 ? 'split' : 'merge', () => {
      mpi.compute(1e-6, 'leaf');
      if (depth > 0) descend(depth - 1);
      else { ${exchange} }
    });
    descend(1000);`,
    '--ranks 32 --iterations 80',
  ),
  '100,000 names': simulated(
    `for (let call = 0; call < 500; call++)
      mpi.compute(1e-6, 'solver::Operator<double>::apply_' + Math.floor(mpi.random() * 100000));
    ${exchange}`,
    '--ranks 32 --iterations 300',
  ),
  'one busy rank': simulated(
    `for (let call = 0; call < (mpi.rank === 0 ? 5000 : 1); call++) mpi.compute(1e-6, call % 3 ? 'stencil' : 'pack');
    ${exchange}`,
    '--ranks 64 --iterations 1000',
  ),
};
