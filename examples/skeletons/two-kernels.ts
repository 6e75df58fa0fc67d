// Six cores copy and four form dot products in one memory domain, each through the same amount of data.
//   idlewave simulate examples/skeletons/two-kernels.ts --ranks 10 -o two-kernels
import type { Mpi } from 'idlewave';

const bytes = 1e9;

export default function twoKernels(mpi: Mpi): void {
  if (mpi.rank % 10 < 6) mpi.compute({ bytes, saturatedBandwidth: 53.5e9, requestFraction: 0.32 }, 'dcopy');
  else mpi.compute({ bytes, saturatedBandwidth: 56.5e9, requestFraction: 0.252 }, 'ddot');
}
