// A ring that hides its halo exchange behind the inner cells.
//   idlewave simulate examples/skeletons/overlap.ts --ranks 40 --set cells=1e6 --delay 5:4:50ms -o overlap
import type { Mpi } from 'idlewave';

export default function overlap(mpi: Mpi): void {
  const cells = Number(mpi.parameters.cells ?? 2e6);
  const neighbours = [(mpi.rank + 1) % mpi.size, (mpi.rank + mpi.size - 1) % mpi.size];
  mpi.iterate((iteration) => {
    const requests = neighbours.flatMap((peer) => [mpi.irecv(peer), mpi.isend(peer, 8192)]);
    mpi.compute({ flops: 4 * cells, bytes: 24 * cells }, 'inner');
    mpi.waitall(requests);
    mpi.compute(50e-6, 'boundary');
    if (iteration % 10 === 9) mpi.allreduce(8);
  });
}
