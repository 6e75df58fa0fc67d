import { InputError } from '../../base/input-error';
import { NONE, type Rank } from '../../trace/definitions';
import { type CollectiveOperation, collectiveOperations } from '../../trace/tables';
import type { Communicator, Request } from './api';
import type { Pending } from './observer';
import type { Process } from './process';
import { amount } from './work';
import type { Group } from './world';

function checkedTag(tag: number): number {
  if ((tag | 0) === tag && tag >= 0) return tag;
  throw new InputError(`A tag must be a whole number of 0 or more, not ${String(tag)}.`);
}

const size = (bytes: number) => Math.ceil(amount('A size in bytes', bytes));

/** One rank's handle on a communicator. */
export class Member implements Communicator {
  readonly size: number;
  private collectives = 0;
  private splits = 0;

  constructor(
    protected readonly process: Process,
    private readonly group: Group,
    readonly rank: number,
  ) {
    this.size = group.members.length;
  }

  send(to: number, bytes: number, tag = 0): void {
    this.process.enter('MPI_Send');
    this.finish(this.process.send(this.group, this.peer(to), size(bytes), checkedTag(tag), true));
  }

  ssend(to: number, bytes: number, tag = 0): void {
    this.process.enter('MPI_Ssend');
    this.finish(this.process.send(this.group, this.peer(to), size(bytes), checkedTag(tag), true, true));
  }

  recv(from: number, tag = 0): void {
    this.process.enter('MPI_Recv');
    this.finish(this.process.receive(this.group, this.peer(from), checkedTag(tag), true));
  }

  sendrecv(to: number, bytes: number, from: number, tag = 0): void {
    const { process, group } = this;
    process.enter('MPI_Sendrecv');
    const receive = process.receive(group, this.peer(from), checkedTag(tag), true);
    process.complete(process.send(group, this.peer(to), size(bytes), tag, true));
    this.finish(receive);
  }

  isend(to: number, bytes: number, tag = 0): Request {
    this.process.enter('MPI_Isend');
    return this.finish(this.process.send(this.group, this.peer(to), size(bytes), checkedTag(tag), false));
  }

  irecv(from: number, tag = 0): Request {
    this.process.enter('MPI_Irecv');
    return this.finish(this.process.receive(this.group, this.peer(from), checkedTag(tag), false));
  }

  barrier = () => void this.collective('MPI_Barrier', 'barrier', 0);
  bcast = (bytes: number, root = 0) => void this.collective('MPI_Bcast', 'bcast', bytes, root);
  scatter = (bytes: number, root = 0) => void this.collective('MPI_Scatter', 'scatter', bytes, root);
  reduce = (bytes: number, root = 0) => void this.collective('MPI_Reduce', 'reduce', bytes, root);
  gather = (bytes: number, root = 0) => void this.collective('MPI_Gather', 'gather', bytes, root);
  allreduce = (bytes: number) => void this.collective('MPI_Allreduce', 'allreduce', bytes);
  allgather = (bytes: number) => void this.collective('MPI_Allgather', 'allgather', bytes);
  alltoall = (bytes: number) => void this.collective('MPI_Alltoall', 'alltoall', bytes);
  scan = (bytes: number) => void this.collective('MPI_Scan', 'scan', bytes);
  ibarrier = () => this.collective('MPI_Ibarrier', 'barrier', 0);
  ibcast = (bytes: number, root = 0) => this.collective('MPI_Ibcast', 'bcast', bytes, root);
  iallreduce = (bytes: number) => this.collective('MPI_Iallreduce', 'allreduce', bytes);
  ialltoall = (bytes: number) => this.collective('MPI_Ialltoall', 'alltoall', bytes);

  split(colourOf: (rank: number) => number, keyOf = (rank: number) => rank): Communicator {
    if (typeof colourOf !== 'function')
      throw new InputError('split takes a function from rank to colour, such as (rank) => rank % 2.');
    const { groups, ranks } = this.process.world.split(this.group, this.splits++, colourOf, keyOf);
    return new Member(this.process, groups[this.rank], ranks[this.rank]);
  }

  private collective(name: string, operation: CollectiveOperation, bytes: number, root?: number): Request {
    const { process, group, rank } = this;
    if (root !== undefined) this.peer(root);
    process.enter(name);
    const index = collectiveOperations.indexOf(operation);
    return this.finish(
      process.collective(group, rank, this.collectives++, index, root ?? NONE, size(bytes), !name.startsWith('MPI_I')),
    );
  }

  /** Leaves the call, after completing its operation if it blocks. */
  private finish(pending: Pending): Request {
    if (pending.request === NONE) this.process.complete(pending);
    this.process.leave();
    return pending.request;
  }

  private peer(rank: number): Rank {
    const peer = this.group.members[rank];
    if (peer === undefined) throw new InputError(`There is no rank ${rank} in a communicator of size ${this.size}.`);
    return peer;
  }
}
