/* The built-in halo skeleton on a chain, for SimGrid. Arguments: iterations, work and delay in seconds, message bytes.
 * Rank 5 is delayed in iteration 4. It prints the time at which the last rank finishes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define FLOPS 1e9

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int iterations = atoi(argv[1]), bytes = atoi(argv[4]);
  double work = atof(argv[2]), delay = atof(argv[3]), last;
  char *buffer = SMPI_SHARED_MALLOC(3 * bytes);
  for (int iteration = 0; iteration < iterations; iteration++) {
    smpi_execute_flops(FLOPS * (work + (rank == 5 && iteration == 4 ? delay : 0)));
    MPI_Request requests[4];
    int count = 0;
    for (int peer = rank - 1; peer <= rank + 1; peer += 2)
      if (peer >= 0 && peer < size)
        MPI_Irecv(buffer + (peer < rank ? 1 : 2) * bytes, bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD, &requests[count++]);
    for (int peer = rank + 1; peer >= rank - 1; peer -= 2)
      if (peer >= 0 && peer < size) MPI_Isend(buffer, bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD, &requests[count++]);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  }
  double end = MPI_Wtime();
  MPI_Reduce(&end, &last, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%.9f\n", last);
  SMPI_SHARED_FREE(buffer);
  MPI_Finalize();
  return 0;
}
