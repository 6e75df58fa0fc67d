import { ROOT_IS_ON_THIS_SIDE, ROOT_IS_SELF } from '../../formats/otf2/location-ids';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';

export const EVENT_CHUNK_BYTES = 1 << 20;

export const FlowParameter = { start: 0, end: 1 } as const;

/** How a trace's indexes become ids in the archive. Most stay as they are; what is added comes after them. */
export class Layout {
  /** Added to every time. The reference library mishandles time 0, and has no negative times. */
  readonly shift: number;
  readonly inferredAttribute: number;
  /** Of all ranks, for messages whose format knows no communicators. */
  readonly worldCommunicator: number;
  /** By string: the id of the file that it names, for those that I/O events use. */
  readonly files = new Map<number, number>();
  private readonly positions = new Map<Int32Array, Map<number, number>>();

  constructor(
    private readonly definitions: Definitions,
    start: Ticks,
  ) {
    this.shift = 1 - start;
    this.inferredAttribute = definitions.attributeNames.length;
    this.worldCommunicator = definitions.communicators.length;
  }

  communicatorId(communicator: number): number {
    return communicator === NONE ? this.worldCommunicator : communicator;
  }

  fileId(name: number): number {
    if (!this.files.has(name)) this.files.set(name, this.files.size);
    return this.files.get(name) as number;
  }

  rankWithin(communicator: number, member: number, own: Rank): number {
    if (communicator === NONE) return member;
    const { kind, members, remoteMembers } = this.definitions.communicators[communicator];
    if (kind === 'self') return member === NONE ? NONE : 0;
    if (!remoteMembers) return this.positionIn(members, member);
    if (member === NONE) return ROOT_IS_ON_THIS_SIDE;
    return member === own
      ? ROOT_IS_SELF
      : Math.max(this.positionIn(members, member), this.positionIn(remoteMembers, member));
  }

  private positionIn(members: Int32Array, member: number): number {
    if (members[member] === member) return member;
    let positions = this.positions.get(members);
    if (!positions) {
      positions = new Map([...members].map((value, position) => [value, position]));
      this.positions.set(members, positions);
    }
    return positions.get(member) ?? NONE;
  }
}

/** Groups 0 and 1 list the locations for MPI and for threads. Each communicator's group follows. */
export const groupIdOf = (communicator: number) => 2 + communicator;
