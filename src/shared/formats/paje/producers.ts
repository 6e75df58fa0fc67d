import { NONE, type Region, type RegionIndex } from '../../trace/definitions';
import { operationNamed } from '../sorting/collective-names';
import { collectiveBits, Flag, Kind } from '../sorting/records';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import { type Container, type EntityType, isRank } from './containers';
import type { Line } from './line';

const UNDERSCORE = 95;

/** StarPU's own states. All others are the program's tasks. */
export function starPuRole(name: string): Pick<Region, 'paradigm' | 'role'> | undefined {
  if (/^(Idle|Sleeping|Nothing)$/.test(name)) return { paradigm: 'pthread', role: 'idle' };
  const overheads =
    /^((De)?[Ii]nitializing|FetchingInput|PushingOutput|Overhead|Scheduling|Progressing|Unpartitioning)$/;
  return overheads.test(name) ? { paradigm: 'pthread', role: 'management' } : undefined;
}

/** The tag in one of SimGrid's keys, which are sender_receiver_tag_serial. */
export function tagInKey(line: Line, field: number): number {
  const { bytes } = line;
  let tag = 0;
  let sign = 1;
  let part = 0;
  for (let at = line.start(field), end = line.end(field); at < end; at++) {
    if (bytes[at] === UNDERSCORE) part++;
    else if (part === 2 && bytes[at] < 48) sign = -1;
    else if (part === 2) tag = tag * 10 + bytes[at] - 48;
  }
  return part === 3 ? sign * tag : NONE;
}

/** What SimGrid's MPI traces leave unsaid: that ranks compute between their calls, and who shares a collective. */
export class SimGridRanks {
  private readonly members: Container['track'][] = [];
  private communicator = NONE;
  /** By region: its operation, or NONE. */
  private readonly operations: number[] = [];
  /** By rank: a digest of its collectives. */
  private readonly digests = new Map<Container, number>();
  private count = 0;

  constructor(private readonly unsorted: UnsortedTrace) {}

  create(container: Container): void {
    if (!isRank(container)) return;
    const { unsorted } = this;
    this.digests.set(container, 0);
    this.members.push(container.track);
    unsorted.spool.add(
      container.track,
      container.created,
      Kind.state,
      0,
      unsorted.region('computing'),
      NONE,
      0,
      Infinity,
    );
  }

  /** Its calls are named for the profiling interface, unlike in any other trace. */
  static nameOf(value: string, type: EntityType): string {
    return type.name === 'MPI_STATE' ? value.replace(/^PMPI_/, 'MPI_') : value;
  }

  isCollective(region: RegionIndex): boolean {
    const { unsorted, operations } = this;
    while (operations.length <= region) {
      const { name, role } = unsorted.definitions.regions[operations.length];
      operations.push(role === 'collective' ? (operationNamed(name) ?? NONE) : NONE);
    }
    return operations[region] !== NONE;
  }

  addCollective(container: Container, region: RegionIndex, time: number, tie: number, bytes: number): void {
    const { unsorted } = this;
    const operation = this.operations[region];
    const digest = this.digests.get(container);
    if (digest === undefined) return;
    if (this.communicator === NONE) this.communicator = unsorted.addCommunicator('All ranks (inferred)', this.members);
    this.digests.set(container, (Math.imul(digest, 31) + operation + 1) | 0);
    this.count++;
    unsorted.spool.add(
      container.track,
      time,
      Kind.collective,
      tie,
      this.communicator,
      NONE,
      collectiveBits(operation, Flag.inferred),
      bytes,
    );
  }

  /** Ranks that differ in their collectives cannot all share them, so theirs stay unmatched. */
  finish(file: string): void {
    if (new Set(this.digests.values()).size > 1) this.members.length = 0;
    else this.unsorted.defect('inferredCollective', file, this.count / Math.max(1, this.members.length));
  }
}
