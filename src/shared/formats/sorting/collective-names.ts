import { collectiveOperations } from '../../trace/tables';

const operations = new Map(collectiveOperations.map((name, operation) => [name.toLowerCase(), operation]));
operations.set('broadcast', collectiveOperations.indexOf('bcast'));

/** The index in `collectiveOperations` for a name such as "PMPI_Reduce_scatter" or "all_reduce". */
export function operationNamed(name: string): number | undefined {
  return operations.get(name.toLowerCase().replace(/^p?mpi_|_/g, ''));
}
