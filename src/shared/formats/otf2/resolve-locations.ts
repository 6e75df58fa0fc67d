import { type Definitions, type Location, type LocationIndex, NONE } from '../../trace/definitions';
import { numberRanks } from '../../trace/rank-numbers';
import { Extension } from './extensions';
import { type GlobalDefinitions, Paradigms } from './global-definitions';

export type LocationId = number | bigint;

const ACCELERATOR_GROUP = 2;
const kinds: Record<number, Location['kind']> = { 2: 'stream', 3: 'counters' };
const kindOrder: Location['kind'][] = ['thread', 'stream', 'counters'];

function resolveSystem(all: GlobalDefinitions, definitions: Definitions): Map<number, number> {
  const indexes = new Map([...all.nodes.keys()].map((id, index) => [id, index]));
  for (const { name, kind, parent } of all.nodes.values()) {
    // Parents are defined first. Insisting on it also keeps a damaged file from making a loop.
    const index = indexes.get(parent) ?? NONE;
    definitions.system.push({
      name: all.text(name),
      kind: all.text(kind),
      parent: index < definitions.system.length ? index : NONE,
    });
  }
  return indexes;
}

/** The ids of the location groups that are processes, in rank order. Neither kind of id is sure to be the rank. */
function processGroups(all: GlobalDefinitions): number[] {
  const world = all.worlds.get(Paradigms.mpi)?.members.flatMap((id) => all.locations.get(id)?.group ?? []) ?? [];
  const locations = [...all.locations.values()];
  const withThreads = locations.filter(
    ({ type, group }) => !kinds[type] && all.locationGroups.get(group)?.type !== ACCELERATOR_GROUP,
  );
  const others = (withThreads.length > 0 ? withThreads : locations).map(({ group }) => group).sort((a, b) => a - b);
  return [...new Set([...world, ...others])];
}

/** Adds the system tree, processes and locations, and returns the index for each location id, in order. */
export function resolveLocations(all: GlobalDefinitions, definitions: Definitions): Map<LocationId, LocationIndex> {
  const nodes = resolveSystem(all, definitions);
  const groups = processGroups(all);
  const rankOfGroup = new Map(groups.map((group, rank) => [group, rank]));
  const firstRankOnNode = new Map(
    groups.map((group, rank) => [all.locationGroups.get(group)?.node, rank] as const).reverse(),
  );
  // GPU contexts and counter sources stand under the process that made them, or else one on their node.
  const rankOf = (group: number) => {
    const { creator = NONE, node = NONE } = all.locationGroups.get(group) ?? {};
    return rankOfGroup.get(group) ?? rankOfGroup.get(creator) ?? firstRankOnNode.get(node) ?? 0;
  };

  const mainThreads = new Set(all.worlds.get(Paradigms.mpi)?.members);
  const [lanes, overflows] = [Extension.lane, Extension.overflow].map(
    (property) =>
      new Set(all.locationProperties.filter(({ name }) => all.text(name) === property).map(({ location }) => location)),
  );
  // A lane stays behind its thread or stream, so an archive that has lanes keeps its order.
  const orderOf = (kind: Location['kind']) => (lanes.size > 0 ? 0 : kindOrder.indexOf(kind));
  const sorted = [...all.locations]
    .map(([id, { name, type, group }]) => {
      const location: Location = {
        name: all.text(name),
        rank: rankOf(group),
        kind: lanes.has(id) ? 'lane' : (kinds[type] ?? 'thread'),
        ...(overflows.has(id) && { isOverflow: true }),
      };
      return { id, location, order: mainThreads.has(id) ? -1 : orderOf(location.kind) };
    })
    .sort((a, b) => a.location.rank - b.location.rank || a.order - b.order || (a.id < b.id ? -1 : 1));

  definitions.processes = groups.map((id, rank) => {
    const { name = NONE, node = NONE } = all.locationGroups.get(id) ?? {};
    return {
      name: all.text(name) || `Process ${rank}`,
      node: nodes.get(node) ?? NONE,
      firstLocation: 0,
      locationCount: 0,
    };
  });
  definitions.locations = sorted.map(({ location }, index) => {
    const process = definitions.processes[location.rank];
    if (process.locationCount++ === 0) process.firstLocation = index;
    return { ...location, name: location.name || `${location.kind} ${index - process.firstLocation}` };
  });
  const stated = new Map(
    all.locationProperties
      .filter(({ name, text }) => all.text(name) === Extension.rankNumber && /^\d{1,7}$/.test(all.text(text)))
      .map(({ location, text }) => [location, Number(all.text(text))]),
  );
  numberRanks(
    definitions,
    definitions.processes.map(({ firstLocation }, rank) => stated.get(sorted[firstLocation].id) ?? rank),
  );
  return new Map(sorted.map(({ id }, index) => [id, index]));
}
