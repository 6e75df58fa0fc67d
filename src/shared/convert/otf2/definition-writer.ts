import { describeRegion, Extension } from '../../formats/otf2/extensions';
import { GroupType, Paradigms } from '../../formats/otf2/global-definitions';
import { ValueType } from '../../formats/otf2/value-events';
import {
  type Communicator,
  type Definitions,
  NONE,
  type Paradigm,
  type Region,
  type Role,
} from '../../trace/definitions';
import type { ChunkWriter } from './chunk-writer';
import { groupIdOf, type Layout } from './layout';

const Id = {
  clock: 5,
  ioParadigm: 8,
  string: 10,
  attribute: 11,
  node: 12,
  locationGroup: 13,
  location: 14,
  region: 15,
  group: 18,
  metricMember: 19,
  metricClass: 20,
  communicator: 22,
  parameter: 23,
  window: 24,
  locationProperty: 29,
  dimension: 30,
  topology: 31,
  coordinate: 32,
  file: 38,
  handle: 40,
  interCommunicator: 43,
} as const;

/** The longest string kept, in UTF-16 units: three bytes for each still fit the smallest chunk. */
export const LONGEST_STRING = 80_000;
const THREADS = 3;
const paradigmIds: Record<Paradigm, number> = {
  user: 1,
  mpi: 4,
  ccl: 5,
  openmp: 3,
  pthread: 7,
  gpu: 5,
  io: 1,
  measurement: 6,
};
const roleIds: Partial<Record<Role, number>> = {
  send: 28,
  receive: 28,
  sendReceive: 28,
  postSend: 28,
  postReceive: 28,
  collective: 26,
  oneSided: 29,
  file: 27,
  parallel: 5,
  barrier: 15,
  implicitBarrier: 16,
  critical: 12,
  task: 20,
  taskCreate: 21,
  taskWait: 22,
  join: 33,
  flush: 31,
};
/** Other tools tell collectives apart by these roles. */
const collectiveRoleIds: [RegExp, number][] = [
  [/barrier/i, 15],
  [/_all|reduce_scatter/i, 25],
  [/bcast|scatter/i, 23],
  [/gather|reduce/i, 24],
];
const locationTypes = { thread: 1, lane: 1, stream: 2, counters: 3 };

function roleIdOf({ name, role }: Region): number {
  return (
    (role === 'collective' ? collectiveRoleIds.find(([pattern]) => pattern.test(name))?.[1] : undefined) ??
    roleIds[role] ??
    1
  );
}

/** Writes the global definitions, each after all that it refers to. */
export class DefinitionWriter {
  count = 0;
  private readonly strings = new Map<string, number>();
  private stringCount = 0;

  constructor(
    private readonly out: ChunkWriter,
    private readonly definitions: Definitions,
    private readonly layout: Layout,
  ) {}

  write(first: number, last: number, eventCounts: number[], textAttributes: Set<number>): void {
    const { definitions } = this;
    this.define(Id.clock)
      .numbers(Math.round(definitions.ticksPerSecond), first, last - first, NONE)
      .end();
    // Events refer to these by their index.
    for (const text of definitions.strings) this.addString(text);
    this.writeLocations(eventCounts);
    definitions.regions.forEach((region, id) => {
      const [name, description, file] = [
        this.string(region.name),
        this.string(describeRegion(region)),
        this.string(region.file ?? ''),
      ];
      const out = this.define(Id.region)
        .numbers(id, name, description)
        .u8(0)
        .numbers(file, region.line ?? 0, region.line ?? 0, name);
      out.u8(roleIdOf(region), paradigmIds[region.paradigm]).number(0).end();
    });
    this.writeCommunicators();
    this.writeGrids();
    this.writeValues(textAttributes);
  }

  private writeLocations(eventCounts: number[]): void {
    const { system, processes, locations } = this.definitions;
    const nodes = system.length > 0 ? system : [{ name: 'machine', kind: 'machine', parent: NONE }];
    nodes.forEach(({ name, kind, parent }, id) => {
      this.named(Id.node, id, name, kind).number(parent).end();
    });
    processes.forEach(({ name, node }, rank) => {
      this.named(Id.locationGroup, rank, name).u8(1).numbers(Math.max(0, node), NONE).end();
    });
    locations.forEach(({ name, kind, rank, isOverflow }, id) => {
      this.named(Id.location, id, name).u8(locationTypes[kind]).numbers(eventCounts[id], rank).end();
      const mark = (as: string) => this.named(Id.locationProperty, id, as).number(NONE).u8(ValueType.uint8, 1).end();
      if (kind === 'lane') mark(Extension.lane);
      if (isOverflow) mark(Extension.overflow);
    });
    for (const { firstLocation, rankNumber } of processes) {
      if (rankNumber === undefined) continue;
      const text = this.string(String(rankNumber));
      const out = this.named(Id.locationProperty, firstLocation, Extension.rankNumber);
      out.number(text).u8(ValueType.string).number(text).end();
    }
  }

  private writeCommunicators(): void {
    const { processes, locations, windows } = this.definitions;
    const world: Communicator = { name: 'all ranks', kind: 'processes', members: Int32Array.from(processes.keys()) };
    const communicators = [...this.definitions.communicators, world];
    let groups = 0;
    const addGroup = (type: number, paradigm: number, members: ArrayLike<number>) => {
      const name = this.string('');
      const out = this.define(Id.group, 64 + 5 * members.length)
        .numbers(groups, name)
        .u8(0)
        .number(members.length);
      for (let member = 0; member < members.length; member++) out.number(members[member]);
      out.u8(type, paradigm).number(0).end();
      return groups++;
    };
    addGroup(
      GroupType.communicatorLocations,
      Paradigms.mpi,
      processes.map(({ firstLocation }) => firstLocation),
    );
    addGroup(GroupType.communicatorLocations, THREADS, [...locations.keys()]);
    for (const { kind, members } of communicators) {
      addGroup(
        kind === 'self' ? GroupType.self : GroupType.communicator,
        kind === 'threads' ? THREADS : Paradigms.mpi,
        members.filter((member) => member !== NONE),
      );
    }
    communicators.forEach(({ name, remoteMembers }, id) => {
      const remote = remoteMembers ? [addGroup(GroupType.communicator, Paradigms.mpi, remoteMembers)] : [];
      this.named(remoteMembers ? Id.interCommunicator : Id.communicator, id, name)
        .numbers(groupIdOf(id), ...remote, NONE, 0)
        .end();
    });
    windows.forEach(({ name, communicator }, id) => {
      this.named(Id.window, id, name).numbers(this.layout.communicatorId(communicator), 0).end();
    });
  }

  private writeGrids(): void {
    let dimensions = 0;
    this.definitions.grids.forEach(({ name, sizes, periodic, coordinatesByRank }, id) => {
      const axes = sizes.map((size, axis) => {
        this.named(Id.dimension, dimensions, '')
          .number(size)
          .u8(periodic[axis] ? 1 : 0)
          .end();
        return dimensions++;
      });
      this.named(Id.topology, id, name)
        .number(this.layout.worldCommunicator)
        .u8(axes.length)
        .numbers(...axes)
        .end();
      coordinatesByRank.forEach((coordinates, rank) => {
        if (coordinates)
          this.define(Id.coordinate)
            .numbers(id, rank)
            .u8(coordinates.length)
            .numbers(...coordinates)
            .end();
      });
    });
  }

  private writeValues(textAttributes: Set<number>): void {
    const { counters, attributeNames, strings } = this.definitions;
    counters.forEach(({ name, unit, accumulated, coversPast }, id) => {
      const mode = accumulated ? (coversPast ? 0x20 : 0) : coversPast ? 0x21 : 0x11;
      const unitId = this.string(unit);
      this.named(Id.metricMember, id, name, '').u8(0, mode, ValueType.double, 1).numbers(0, unitId).end();
      this.define(Id.metricClass).number(id).u8(1).number(id).u8(2, 0).end();
    });
    const none = this.string('');
    [...attributeNames, Extension.inferred].forEach((name, id) => {
      this.named(Id.attribute, id, name)
        .u8(textAttributes.has(id) ? ValueType.string : ValueType.double)
        .number(none)
        .end();
    });
    [Extension.flowStart, Extension.flowEnd].forEach((name, id) => {
      this.named(Id.parameter, id, name).u8(2).end();
    });
    if (this.layout.files.size === 0) return;
    const posix = this.string('POSIX');
    this.define(Id.ioParadigm).u8(0).numbers(posix, posix).u8(0).number(0).u8(0).end();
    for (const [name, id] of this.layout.files) {
      this.named(Id.file, id, strings[name] ?? '')
        .number(0)
        .end();
      this.named(Id.handle, id, strings[name] ?? '')
        .number(id)
        .u8(0)
        .numbers(0, NONE, NONE)
        .end();
    }
  }

  private define(record: number, mostBytes?: number): ChunkWriter {
    this.count++;
    return this.out.define(record, mostBytes);
  }

  /** Begins a definition with its id and its names. */
  private named(record: number, id: number, ...names: string[]): ChunkWriter {
    const ids = names.map((name) => this.string(name));
    return this.define(record).numbers(id, ...ids);
  }

  private string(text: string): number {
    return this.strings.get(text) ?? this.addString(text);
  }

  private addString(text: string): number {
    const kept = text.slice(0, LONGEST_STRING);
    this.define(Id.string, 8 + 3 * kept.length)
      .number(this.stringCount)
      .text(kept)
      .end();
    this.strings.set(text, this.stringCount);
    return this.stringCount++;
  }
}
