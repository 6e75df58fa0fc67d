import { NONE } from '../../trace/definitions';
import type { NameId, Names } from '../bytes/names';
import { BOOT_TIME, type ClockTable } from './clocks';
import type { Wire } from './wire';

const [EVENT_NAMES, ANNOTATION_NAMES, ANNOTATION_VALUES] = [2, 3, 29];

/** Writers count their ids from 1, so most need no hashing. */
export class InternedNames {
  private readonly counted: NameId[] = [NONE];
  private readonly others = new Map<number, NameId>();

  get(id: number): NameId {
    const name = id < this.counted.length ? this.counted[id] : NONE;
    return name === NONE ? (this.others.get(id) ?? NONE) : name;
  }

  set(id: number, name: NameId): void {
    if (id <= this.counted.length) this.counted[id] = name;
    else this.others.set(id, name);
  }
}

/** What the packets of one writer leave for those that follow. */
export class Sequence {
  readonly clocks: ClockTable = new Map();
  eventNames = new InternedNames();
  annotationNames = new InternedNames();
  annotationValues = new InternedNames();
  clock: number = BOOT_TIME;
  track = 0;
  /** Packets were lost, so that none of this can be trusted until the writer starts afresh. */
  isBroken = false;

  constructor(readonly id: number) {}

  clear(): void {
    this.eventNames = new InternedNames();
    this.annotationNames = new InternedNames();
    this.annotationValues = new InternedNames();
    this.clock = BOOT_TIME;
    this.track = 0;
    this.isBroken = false;
  }

  readDefaults(wire: Wire, end: number): void {
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 58) this.clock = wire.low;
      if (field !== 11) continue;
      for (let to = wire.open(), inner = wire.next(to); inner; inner = wire.next(to))
        if (inner === 11) this.track = wire.id;
    }
  }

  readInterned(wire: Wire, end: number, names: Names): void {
    for (let field = wire.next(end); field; field = wire.next(end)) {
      const table = this.tableOf(field);
      if (!table) continue;
      let id = 0;
      let name: NameId | undefined;
      for (let to = wire.open(), inner = wire.next(to); inner; inner = wire.next(to)) {
        if (inner === 1) id = wire.id;
        else if (inner === 2) name = names.id(wire.view, wire.from, wire.at);
      }
      if (name !== undefined) table.set(id, name);
    }
  }

  private tableOf(field: number): InternedNames | null {
    if (field === EVENT_NAMES) return this.eventNames;
    if (field === ANNOTATION_NAMES) return this.annotationNames;
    return field === ANNOTATION_VALUES ? this.annotationValues : null;
  }
}
