import { NONE, type RegionIndex } from '../../trace/definitions';
import { checkLimit } from '../../trace/limits';
import { Kind, LAST_TIE } from '../sorting/records';
import { type Track, UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';

export interface EntityType {
  id: number;
  name: string;
  /** By the alias or name of a value. */
  regions: (RegionIndex | undefined)[];
  valueNames: Map<number, string>;
}

/** Each type of state in a container has a stack, and so a track, of its own. */
export class Container {
  readonly track: Track;
  /** The type of state that `track` shows, and the tracks of the other types. */
  stateType: EntityType | null = null;
  readonly lanes = new Map<EntityType, Track>();
  /** It has links or instants. */
  isActive = false;
  hasChildren = false;
  destroyed = Number.NaN;

  constructor(
    private readonly unsorted: UnsortedTrace,
    readonly name: string,
    readonly type: EntityType | null,
    readonly parent: Container | null,
    readonly created: number,
    readonly depth: number = parent ? parent.depth + 1 : 0,
  ) {
    checkLimit('nested calls', depth);
    this.track = unsorted.addTrack(new UnsortedProcess(name), name);
    if (parent) parent.hasChildren = true;
  }

  trackOf(type: EntityType): Track {
    this.stateType ??= type;
    if (type === this.stateType) return this.track;
    const lane = this.lanes.get(type) ?? this.unsorted.addLane(this.track, type.name);
    this.lanes.set(type, lane);
    return lane;
  }
}

/** SimGrid's MPI ranks. */
export const isRank = ({ name, type }: Container): boolean => type?.name === 'MPI' && /^rank-\d+$/.test(name);

/** Ends what is open in each container: when it or an ancestor is destroyed, or else with the trace. */
export function endContainers(unsorted: UnsortedTrace, containers: Container[], last: number): void {
  for (const container of containers) {
    if (Number.isNaN(container.destroyed)) container.destroyed = container.parent?.destroyed ?? Number.NaN;
    if (!container.stateType) continue;
    const { destroyed, track, lanes } = container;
    for (const own of [track, ...lanes.values()]) {
      if (!Number.isNaN(destroyed)) unsorted.spool.add(own, destroyed, Kind.reset, LAST_TIE, 0, 0, 0, 0);
      else if (!isRank(container)) unsorted.spool.add(own, last, Kind.touch, LAST_TIE, 0, 0, 0, 0);
    }
  }
}

/**
 * A container with states or links is a rank, or a thread of one if it lies in a process (in StarPU, a program). Those that
 * have only variables, such as a simulation's network links, are rows of counters.
 */
export function rankContainers(unsorted: UnsortedTrace, containers: Container[]): void {
  const { system } = unsorted.definitions;
  const isActive = (container: Container) => container.stateType !== null || container.isActive;
  const hasRanks = containers.some(isRank);
  const isEmpty = containers.every(({ track }) => track.count === 0);
  const programType = unsorted.definitions.creator === 'StarPU' ? 'Program' : 'Process';
  const programs = new Map<Container | null, Container>();
  const nodes = new Map<Container | null, number>();
  const first = containers.find(hasRanks ? isRank : isActive);
  for (const container of containers) {
    const { track, parent, name, type } = container;
    const program = programs.get(parent) ?? (type?.name === programType ? container : undefined);
    track.process.node = nodes.get(parent) ?? NONE;
    track.process.order = hasRanks && !isRank(container) ? 1 : 0;
    track.isKept = isRank(container) || (isEmpty && type !== null && !container.hasChildren);
    if (container.hasChildren && type && !program)
      nodes.set(container, system.push({ name, kind: type.name, parent: track.process.node }) - 1);
    if (!isActive(container) && !track.isKept) track.kind = 'counters';
    if (program) {
      programs.set(container, program);
      track.process = program.track.process;
      // A worker's states repeat those of its thread, and memory managers do no work of the program's.
      if (type?.name === 'Worker' && parent?.stateType) Object.assign(track, { kind: 'lane', under: parent.track });
      else if (track.kind === 'thread' && !/Process|Thread|Worker/.test(type?.name ?? '')) track.kind = 'lane';
    } else if (first && track.kind === 'counters') track.process = first.track.process;
  }
}
