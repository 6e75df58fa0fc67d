// Rows of four ranks. Each row broadcasts a panel, and updates with it by the ECM model.
//   idlewave simulate examples/skeletons/rows.js --ranks 16 --noise 5% -o rows
export default function rows(mpi) {
  const row = mpi.split((rank) => Math.floor(rank / 4));
  const update = { cacheLines: 5e5, overlapping: 4, nonOverlapping: 6, l1l2: 6, l2l3: 8, memory: 10 };
  mpi.iterate((iteration) => {
    const owner = iteration % row.size;
    if (row.rank === owner) mpi.compute(0.002, 'factor');
    row.bcast(1 << 20, owner);
    mpi.compute(update, 'update');
  });
  mpi.barrier();
}
