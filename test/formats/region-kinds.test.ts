import { expect, test } from 'vitest';
import { classifyRegion } from '../../src/shared/trace/regions';
import { openTrace } from '../support/open-trace';
import { publicTrace, sharedIsMissing } from '../support/shared-files';

test.each([
  ['cl_int clFinish(cl_command_queue) C ', 'gpu', 'deviceSync'],
  ['int MPI_Barrier(MPI_Comm) C', 'mpi', 'collective'],
  ['double *solve(int, void (*)(int)) C', 'user', 'function'],
])("TAU's %s is known by the name in it", (name, paradigm, role) => {
  expect(classifyRegion(name)).toEqual({ name, paradigm, role });
});

test.skipIf(sharedIsMissing)("OpenACC's constructs are calls of the host, and no kernels", async () => {
  const { regions } = (await openTrace(publicTrace('otf2/casita-cloverleaf-openacc'))).definitions;
  const rolesOf = (pattern) => [...new Set(regions.filter(({ name }) => pattern.test(name)).map(({ role }) => role))];
  expect(rolesOf(/^acc_(data|compute|update|init)@/)).toEqual(['management']);
  expect(rolesOf(/^acc_wait@/)).toEqual(['deviceSync']);
  expect(rolesOf(/_gpu$/)).toEqual(['kernel']);
});
