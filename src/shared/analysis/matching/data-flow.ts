import { type CollectiveIndex, type CollectiveOperation, collectiveOperations } from '../../trace/tables';
import type { Tables } from './communication';

/** Whom MPI says that a member needs. In `prefix`, it needs the members before it. */
export type Flow = 'allToAll' | 'fromRoot' | 'toRoot' | 'prefix';

/** The others promise no order, or move data between only some pairs. */
const flows: Partial<Record<CollectiveOperation, Flow>> = {
  barrier: 'allToAll',
  allreduce: 'allToAll',
  allgather: 'allToAll',
  allgatherv: 'allToAll',
  alltoall: 'allToAll',
  reduceScatter: 'allToAll',
  reduceScatterBlock: 'allToAll',
  bcast: 'fromRoot',
  scatter: 'fromRoot',
  scatterv: 'fromRoot',
  reduce: 'toRoot',
  gather: 'toRoot',
  gatherv: 'toRoot',
  scan: 'prefix',
  exscan: 'prefix',
};

/** By `collectives.operation`. */
export const promisedFlows = collectiveOperations.map((name) => flows[name]);

export const BARRIER = collectiveOperations.indexOf('barrier');

/** In these, whoever gets data also gives some, although tracers record no bytes sent for MPI_IN_PLACE. */
const isSymmetric = collectiveOperations.map((name) => /^(allreduce|allgather|alltoall|reduceScatter.*)$/.test(name));

/** Which members of a collective give and take data. Nobody has to wait for a member without data. */
export class DataFlow {
  /** `bindsWithoutSizes` says of a member with no recorded bytes whether it has data all the same. */
  constructor(
    private readonly collectives: Tables['collectives'],
    private readonly bindsWithoutSizes: (row: CollectiveIndex) => boolean,
  ) {}

  gives(row: CollectiveIndex): boolean {
    const { sent, received, operation } = this.collectives;
    return sent.get(row) > 0 || (received.get(row) > 0 && isSymmetric[operation.get(row)]) || this.binds(row);
  }

  takes(row: CollectiveIndex): boolean {
    return this.collectives.received.get(row) > 0 || this.binds(row);
  }

  private binds(row: CollectiveIndex): boolean {
    return this.collectives.operation.get(row) === BARRIER || this.bindsWithoutSizes(row);
  }
}
