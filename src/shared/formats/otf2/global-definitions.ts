import { NONE } from '../../trace/definitions';
import { checkLimit } from '../../trace/limits';
import type { ChunkReader, DefectReporter } from './chunks';
import type { Cursor } from './cursor';

export const GroupType = { communicatorLocations: 4, communicator: 5, self: 6 } as const;
export const Paradigms = { mpi: 4, measurement: 6 } as const;

export interface Group {
  type: number;
  paradigm: number;
  /** Ranks in events index the paradigm's list of locations directly. */
  globalRanks: boolean;
  /** Location ids in a list of locations; otherwise indexes into that list. */
  members: (number | bigint)[];
}

/** A location id as a map key: a number where that is exact. */
export function readLocationId(cursor: Cursor): number | bigint {
  const id = cursor.c64();
  return Number.isSafeInteger(id) && id !== NONE ? id : (BigInt(cursor.high) << 32n) | BigInt(cursor.low);
}

/** The definition file as it is written, by the file's own ids. Names are ids of strings. */
export class GlobalDefinitions {
  clock: { ticksPerSecond: number; offset: bigint; length: number } | null = null;
  readonly strings = new Map<number, string>();
  readonly attributes = new Map<number, number>();
  readonly parameters = new Map<number, number>();
  readonly nodes = new Map<number, { name: number; kind: number; parent: number }>();
  readonly locationGroups = new Map<number, { name: number; type: number; node: number; creator: number }>();
  readonly locations = new Map<number | bigint, { name: number; type: number; group: number }>();
  readonly regions = new Map<
    number,
    { name: number; description: number; file: number; line: number; role: number; paradigm: number }
  >();
  readonly locationProperties: { location: number | bigint; name: number; text: number }[] = [];
  readonly groups = new Map<number, Group>();
  /** For each paradigm, the list of locations that its communicators index. */
  readonly worlds = new Map<number, Group>();
  /** EZTrace reuses ids, so each communicator holds on to the group that its id meant at the time. */
  readonly communicators: { id: number; name: number; groups: (Group | number)[] }[] = [];
  readonly windows = new Map<number, { name: number; communicator: number }>();
  readonly metricMembers = new Map<number, { name: number; mode: number; scale: number; unit: number }>();
  readonly metricClasses = new Map<number, number[]>();
  readonly metricInstances = new Map<number, { metricClass: number; recorder: number | bigint }>();
  readonly dimensions = new Map<number, { size: number; periodic: boolean }>();
  readonly topologies = new Map<number, { name: number; communicator: number; dimensions: number[] }>();
  readonly coordinates: { topology: number; rank: number; coordinates: number[] }[] = [];
  readonly sourceLines = new Map<number, { file: number; line: number }>();
  readonly contexts = new Map<number, { region: number; parent: number }>();
  readonly ioFiles = new Map<number, number>();
  readonly ioHandles = new Map<number, { name: number; file: number }>();

  text(id: number): string {
    return this.strings.get(id) ?? '';
  }
}

const list = <T>(cursor: Cursor, count: number, read: () => T): T[] =>
  Array.from({ length: cursor.count(count) }, read);

function readRegion(cursor: Cursor) {
  const [name, description, oldType, file, line] = [
    cursor.c32(),
    cursor.c32(),
    cursor.u8(),
    cursor.c32(),
    cursor.c32(),
  ];
  cursor.c32();
  if (cursor.hasMore) cursor.c32();
  // Before OTF2 1.1 one field held both. Only its MPI and OpenMP values matter, and names tell those as well.
  const role = cursor.hasMore ? cursor.u8() : 0;
  const paradigm = cursor.hasMore ? cursor.u8() : oldType >= 22 && oldType <= 26 ? Paradigms.mpi : 0;
  return { name, description, file, line, role, paradigm };
}

const typeOfOldGroupType: Record<number, number> = {
  4: GroupType.communicator,
  5: GroupType.self,
  6: GroupType.communicatorLocations,
};

function readGroup(cursor: Cursor): Group {
  cursor.c32();
  const oldType = cursor.u8();
  const members = list(cursor, cursor.c32(), () => readLocationId(cursor));
  if (!cursor.hasMore)
    return { type: typeOfOldGroupType[oldType] ?? 0, paradigm: Paradigms.mpi, globalRanks: false, members };
  return { type: cursor.u8(), paradigm: cursor.u8(), globalRanks: (cursor.c32() & 1) === 1, members };
}

function readMetricMember(cursor: Cursor) {
  const [name, _description, _type, mode, _valueType, base] = [
    cursor.c32(),
    cursor.c32(),
    cursor.u8(),
    cursor.u8(),
    cursor.u8(),
    cursor.u8(),
  ];
  return { name, mode, scale: (base === 0 ? 2 : 10) ** cursor.s64(), unit: cursor.c32() };
}

function addCommunicator(c: Cursor, all: GlobalDefinitions, sides: number): void {
  const [id, name] = [c.c32(), c.c32()];
  all.communicators.push({
    id,
    name,
    groups: list(c, sides, () => c.c32()).map((group) => all.groups.get(group) ?? group),
  });
}

/** By record id. Arguments and properties are evaluated left to right, which is the order on the wire. */
const readers: Record<number, (c: Cursor, all: GlobalDefinitions) => unknown> = {
  5: (c, all) => {
    all.clock = { ticksPerSecond: c.c64(), offset: c.bigC64(), length: c.c64() };
  },
  10: (c, all) => all.strings.set(c.c32(), c.text()),
  11: (c, all) => all.attributes.set(c.c32(), c.c32()),
  12: (c, all) => all.nodes.set(c.c32(), { name: c.c32(), kind: c.c32(), parent: c.c32() }),
  13: (c, all) =>
    all.locationGroups.set(c.c32(), {
      name: c.c32(),
      type: c.u8(),
      node: c.c32(),
      creator: c.hasMore ? c.c32() : NONE,
    }),
  14: (c, all) => {
    const [id, name, type, _events, group] = [readLocationId(c), c.c32(), c.u8(), c.c64(), c.c32()];
    checkLimit('locations', all.locations.set(id, { name, type, group }).size);
  },
  15: (c, all) => checkLimit('regions', all.regions.set(c.c32(), readRegion(c)).size),
  18: (c, all) => {
    const [id, group] = [c.c32(), readGroup(c)];
    all.groups.set(id, group);
    if (group.type === GroupType.communicatorLocations && !all.worlds.has(group.paradigm))
      all.worlds.set(group.paradigm, group);
  },
  19: (c, all) => all.metricMembers.set(c.c32(), readMetricMember(c)),
  20: (c, all) =>
    all.metricClasses.set(
      c.c32(),
      list(c, c.u8(), () => c.c32()),
    ),
  21: (c, all) => all.metricInstances.set(c.c32(), { metricClass: c.c32(), recorder: readLocationId(c) }),
  22: (c, all) => addCommunicator(c, all, 1),
  23: (c, all) => all.parameters.set(c.c32(), c.c32()),
  24: (c, all) => all.windows.set(c.c32(), { name: c.c32(), communicator: c.c32() }),
  29: (c, all) => all.locationProperties.push({ location: readLocationId(c), name: c.c32(), text: c.c32() }),
  30: (c, all) => {
    const [id, _name, size, periodic] = [c.c32(), c.c32(), c.c32(), c.u8() === 1];
    all.dimensions.set(id, { size, periodic });
  },
  31: (c, all) =>
    all.topologies.set(c.c32(), { name: c.c32(), communicator: c.c32(), dimensions: list(c, c.u8(), () => c.c32()) }),
  32: (c, all) =>
    all.coordinates.push({ topology: c.c32(), rank: c.c32(), coordinates: list(c, c.u8(), () => c.c32()) }),
  33: (c, all) => all.sourceLines.set(c.c32(), { file: c.c32(), line: c.c32() }),
  34: (c, all) => {
    const [id, region, _sourceLine, parent] = [c.c32(), c.c32(), c.c32(), c.c32()];
    all.contexts.set(id, { region, parent });
  },
  38: (c, all) => all.ioFiles.set(c.c32(), c.c32()),
  40: (c, all) => all.ioHandles.set(c.c32(), { name: c.c32(), file: c.c32() }),
  43: (c, all) => addCommunicator(c, all, 2),
};

export function readGlobalDefinitions(chunks: ChunkReader, path: string, report: DefectReporter): GlobalDefinitions {
  const all = new GlobalDefinitions();
  chunks.readDefinitions(path, (id, cursor) => readers[id]?.(cursor, all), report);
  return all;
}
