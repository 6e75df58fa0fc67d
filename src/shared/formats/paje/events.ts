import { NONE, type RegionIndex } from '../../trace/definitions';
import { hashBytes, type NameId } from '../bytes/names';
import { Flag, isTime, Kind } from '../sorting/records';
import type { Fault, Track, UnsortedTrace } from '../sorting/unsorted-trace';
import { Container, type EntityType, endContainers, rankContainers } from './containers';
import type { EventDefinition } from './event-definitions';
import type { Line } from './line';
import { LinkJoiner } from './link-joiner';
import { SimGridRanks, starPuRole, tagInKey } from './producers';

export type Handler = (definition: EventDefinition, time: number) => Fault;

/** Entries by alias or name. An alias wins over another entry's name. */
function register<T>(entries: (T | undefined)[], entry: T, name: NameId, alias: NameId): void {
  while (entries.length <= Math.max(name, alias)) entries.push(undefined);
  entries[name] ??= entry;
  entries[alias] = entry;
}

/** Applies the events of a Pajé file to an unsorted trace. */
export class Events {
  lineNumber = 0;
  private readonly types: (EntityType | undefined)[] = [];
  private readonly containersByName: (Container | undefined)[] = [];
  private readonly containers: Container[];
  private readonly links: LinkJoiner;
  private readonly simGrid: SimGridRanks;
  private isStarPu = false;
  private origin = Number.NaN;
  private last = -Infinity;

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly line: Line,
  ) {
    this.links = new LinkJoiner(unsorted);
    this.simGrid = new SimGridRanks(unsorted);
    this.containers = [new Container(unsorted, 'root', null, null, 0)];
    const root = line.names.id(new DataView(Uint8Array.of(48, 0, 0, 0).buffer), 0, 1);
    register(this.containersByName, this.containers[0], root, root);
  }

  handlerOf(kind: string): Handler {
    const handlers: Record<string, Handler> = {
      PajeDefineEntityValue: (definition) => this.defineValue(definition),
      PajeCreateContainer: (definition, time) => this.create(definition, time),
      PajeDestroyContainer: (definition, time) => this.destroy(definition, time),
      PajePushState: (definition, time) => this.changeState(definition, time, NONE, true),
      PajeSetState: (definition, time) => this.changeState(definition, time, Kind.reset, true),
      PajePopState: (definition, time) => this.changeState(definition, time, Kind.leave, false),
      PajeResetState: (definition, time) => this.changeState(definition, time, Kind.reset, false),
      PajeNewEvent: (definition, time) => this.addInstant(definition, time),
      PajeSetVariable: (definition, time) => this.changeVariable(definition, time, Kind.sample, 1),
      PajeAddVariable: (definition, time) => this.changeVariable(definition, time, Kind.increment, 1),
      PajeSubVariable: (definition, time) => this.changeVariable(definition, time, Kind.increment, -1),
      PajeStartLink: (definition, time) => this.addLink(definition, time, true),
      PajeEndLink: (definition, time) => this.addLink(definition, time, false),
    };
    if (Object.hasOwn(handlers, kind)) return handlers[kind];
    return /^PajeDefine/.test(kind) ? (definition) => this.defineType(definition) : () => null;
  }

  /** NaN if the field holds no time. The file names no unit: StarPU counts milliseconds, and others seconds. */
  timeIn(field: number): number {
    const { whole, fraction } = this.line.number(field);
    if (Number.isNaN(this.origin) && Math.abs(whole) < 2 ** 53) this.origin = whole;
    const unit = this.isStarPu ? 1e6 : 1e9;
    const time = (whole - this.origin) * unit + Math.floor(fraction * unit + 0.5);
    if (!isTime(time)) return Number.NaN;
    if (time > this.last) this.last = time;
    return time;
  }

  finish(file: string): void {
    if (this.isStarPu) this.unsorted.definitions.creator = 'StarPU';
    this.links.finish(file);
    this.simGrid.finish(file);
    endContainers(this.unsorted, this.containers, this.last);
    rankContainers(this.unsorted, this.containers);
  }

  private aliasIn({ alias, name }: EventDefinition): NameId {
    return this.line.name(alias === NONE ? name : alias);
  }

  private defineType(definition: EventDefinition): Fault {
    const { line } = this;
    const type = { id: this.lineNumber, name: line.text(definition.name), regions: [], valueNames: new Map() };
    register(this.types, type, line.name(definition.name), this.aliasIn(definition));
    this.isStarPu ||= type.name === 'Memory Node';
    return null;
  }

  private defineValue(definition: EventDefinition): Fault {
    const type = this.types[this.line.name(definition.type)];
    type?.valueNames.set(this.aliasIn(definition), this.line.text(definition.name));
    return type ? null : 'undefinedReference';
  }

  private create(definition: EventDefinition, time: number): Fault {
    const { line } = this;
    const type = this.types[line.name(definition.type)];
    if (!type) return 'undefinedReference';
    const parent = this.containersByName[line.name(definition.container)] ?? this.containers[0];
    const container = new Container(this.unsorted, line.text(definition.name), type, parent, time);
    this.containers.push(container);
    register(this.containersByName, container, line.name(definition.name), this.aliasIn(definition));
    this.simGrid.create(container);
    return null;
  }

  private destroy(definition: EventDefinition, time: number): Fault {
    const container = this.containersByName[this.line.name(definition.name)];
    if (container) container.destroyed = time;
    return container ? null : 'undefinedReference';
  }

  private regionOf(type: EntityType, value: NameId): RegionIndex {
    const known = type.regions[value];
    if (known !== undefined) return known;
    const name = SimGridRanks.nameOf(type.valueNames.get(value) ?? this.line.names.texts[value], type);
    type.regions[value] = this.unsorted.region(name, this.isStarPu ? starPuRole(name) : undefined);
    return type.regions[value];
  }

  private sizeIn(field: number): number {
    const size = field === NONE ? 0 : this.line.number(field).value;
    return size > 0 && size < Infinity ? size : 0;
  }

  /** `ending` is the kind of record that ends states first, or NONE. */
  private changeState(definition: EventDefinition, time: number, ending: number, begins: boolean): Fault {
    const { line } = this;
    const { spool } = this.unsorted;
    const type = this.types[line.name(definition.type)];
    const container = this.containersByName[line.name(definition.container)];
    if (!type || !container) return 'undefinedReference';
    const track = container.trackOf(type);
    const tie = track.tieAt(time);
    if (ending !== NONE) spool.add(track, time, ending, tie, NONE, 0, 0, 0);
    if (!begins) return null;
    const region = this.regionOf(type, line.name(definition.value));
    spool.add(track, time, Kind.enter, tie, region, 0, ending === NONE ? 0 : Flag.openEnded, 0);
    if (this.simGrid.isCollective(region))
      this.simGrid.addCollective(container, region, time, tie, this.sizeIn(definition.size));
    if (definition.extras.length > 0) this.addExtras(definition, track, time, tie);
    return null;
  }

  private addExtras({ extras }: EventDefinition, track: Track, time: number, tie: number): void {
    const { unsorted, line } = this;
    for (const [name, field] of extras) {
      const { value } = line.number(field);
      const isText = !Number.isFinite(value);
      const stored = isText ? unsorted.string(line.text(field)) : value;
      unsorted.spool.add(track, time, Kind.attribute, tie, unsorted.attributeName(name), Number(isText), 0, stored);
    }
  }

  private addInstant(definition: EventDefinition, time: number): Fault {
    const type = this.types[this.line.name(definition.type)];
    const container = this.containersByName[this.line.name(definition.container)];
    if (!type || !container) return 'undefinedReference';
    const tie = container.track.tieAt(time);
    container.isActive = true;
    this.unsorted.spool.add(
      container.track,
      time,
      Kind.enter,
      tie,
      this.regionOf(type, this.line.name(definition.value)),
      0,
      0,
      0,
    );
    this.unsorted.spool.add(container.track, time, Kind.leave, tie, NONE, 0, 0, 0);
    return null;
  }

  private changeVariable(definition: EventDefinition, time: number, kind: number, sign: number): Fault {
    const { unsorted, line } = this;
    const type = this.types[line.name(definition.type)];
    const container = this.containersByName[line.name(definition.container)];
    if (!type || !container) return 'undefinedReference';
    const { value } = line.number(definition.value);
    if (!Number.isFinite(value)) return 'damagedRecord';
    const counter = unsorted.counter({ name: type.name, unit: '', accumulated: false });
    unsorted.spool.add(container.track, time, kind, container.track.tieAt(time), counter, 0, 0, sign * value);
    return null;
  }

  private addLink(definition: EventDefinition, time: number, isStart: boolean): Fault {
    const { line } = this;
    const type = this.types[line.name(definition.type)];
    const endpoint = this.containersByName[line.name(definition.endpoint)];
    const holder = this.containersByName[line.name(definition.container)];
    if (!type || !endpoint || !holder) return 'undefinedReference';
    const { key: field } = definition;
    const key = hashBytes(line.view, line.start(field), line.end(field), type.id * 65599 + holder.track.id);
    const tag = type.name === 'MPI_LINK' ? tagInKey(line, field) : NONE;
    const bytes = this.sizeIn(this.isStarPu && definition.size === NONE ? definition.value : definition.size);
    endpoint.isActive = true;
    this.links.add(isStart, key, endpoint.track, time, endpoint.track.tieAt(time), tag, bytes, this.lineNumber);
    return null;
  }
}
