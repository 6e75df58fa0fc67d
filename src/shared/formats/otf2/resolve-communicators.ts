import { type Communicator, type Definitions, type LocationIndex, NONE } from '../../trace/definitions';
import { type GlobalDefinitions, type Group, GroupType } from './global-definitions';
import type { LocationId } from './resolve-locations';

/** MPI, GASPI, UPC and SHMEM, and the unknown and the tracer's own. All others communicate between locations. */
const PROCESS_PARADIGMS = [4, 11, 12, 13, 0, 6];

export interface CommunicatorIds {
  /** By id. EZTrace gives thread teams the ids of MPI communicators, so the two are kept apart. */
  communicators: Map<number, number>;
  teams: Map<number, number>;
  /** By group id: the partners in one-sided synchronisation. */
  partnerGroups: Map<number, number>;
  windows: Map<number, number>;
  /** By index: what a rank in an event stands for, where that is not the communicator's own `members`. */
  globalRanks: Map<number, Int32Array>;
}

/** Adds the communicators, windows and grids. */
export function resolveCommunicators(
  all: GlobalDefinitions,
  definitions: Definitions,
  locations: Map<LocationId, LocationIndex>,
): CommunicatorIds {
  const ids: CommunicatorIds = {
    communicators: new Map(),
    teams: new Map(),
    partnerGroups: new Map(),
    windows: new Map(),
    globalRanks: new Map(),
  };
  const isOfProcesses = (group: Group) => PROCESS_PARADIGMS.includes(group.paradigm);
  const resolved = new Map<Group, Int32Array>();
  const membersOf = (group: Group): Int32Array => {
    let members = resolved.get(group);
    if (members) return members;
    if (group.type === GroupType.communicatorLocations) {
      members = Int32Array.from(group.members, (id) => {
        const location = locations.get(id) ?? NONE;
        return location !== NONE && isOfProcesses(group) ? definitions.locations[location].rank : location;
      });
    } else {
      const world = worldOf(group);
      members = Int32Array.from(group.members, (index) => world[Number(index)] ?? NONE);
    }
    resolved.set(group, members);
    return members;
  };
  const everyRank = Int32Array.from(definitions.processes.keys());
  const worldOf = (group: Group) => {
    const world = all.worlds.get(group.paradigm);
    return world ? membersOf(world) : everyRank;
  };
  const add = (name: string, group: Group, remote?: Group) => {
    const kind = group.type === GroupType.self ? 'self' : isOfProcesses(group) ? 'processes' : 'threads';
    const communicator: Communicator = { name, kind, members: membersOf(group) };
    if (remote) communicator.remoteMembers = membersOf(remote);
    if (group.globalRanks) ids.globalRanks.set(definitions.communicators.length, worldOf(group));
    return definitions.communicators.push(communicator) - 1;
  };

  for (const { id, name, groups } of all.communicators) {
    const [group, remote] = groups.map((group) => (typeof group === 'number' ? all.groups.get(group) : group));
    if (group)
      (isOfProcesses(group) ? ids.communicators : ids.teams).set(
        id,
        add(all.text(name) || `communicator ${id}`, group, remote),
      );
  }
  for (const [id, { name, communicator }] of all.windows) {
    const index = ids.communicators.get(communicator) ?? ids.teams.get(communicator) ?? NONE;
    ids.windows.set(id, definitions.windows.push({ name: all.text(name) || `window ${id}`, communicator: index }) - 1);
  }
  for (const [id, group] of all.windows.size > 0 ? all.groups : []) {
    if (group.type === GroupType.communicator && isOfProcesses(group))
      ids.partnerGroups.set(id, add(`group ${id}`, group));
  }
  resolveGrids(all, definitions, ids);
  return ids;
}

function resolveGrids(all: GlobalDefinitions, definitions: Definitions, ids: CommunicatorIds): void {
  for (const [id, { name, communicator, dimensions }] of all.topologies) {
    const members = definitions.communicators[ids.communicators.get(communicator) ?? NONE]?.members;
    // Score-P adds a "Process x Thread" topology to every trace, which says nothing about the program.
    if (!members || all.text(name) === 'Process x Thread') continue;
    const axes = dimensions.flatMap((dimension) => all.dimensions.get(dimension) ?? []);
    const coordinatesByRank: (number[] | null)[] = definitions.processes.map(() => null);
    for (const { topology, rank, coordinates } of all.coordinates) {
      if (topology === id && members[rank] >= 0) coordinatesByRank[members[rank]] = coordinates;
    }
    definitions.grids.push({
      name: all.text(name),
      sizes: axes.map(({ size }) => size),
      periodic: axes.map(({ periodic }) => periodic),
      coordinatesByRank,
    });
  }
}
