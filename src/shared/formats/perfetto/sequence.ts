import type { NameId, Names } from '../bytes/names';
import { NumberMap } from '../bytes/number-map';
import type { Wire } from '../bytes/wire';
import { BOOT_TIME, type ClockTable } from './clocks';

const [EVENT_NAMES, ANNOTATION_NAMES, ANNOTATION_VALUES] = [2, 3, 29];

/** What the packets of one writer leave for those that follow. */
export class Sequence {
  readonly clocks: ClockTable = new Map();
  eventNames = new NumberMap();
  annotationNames = new NumberMap();
  annotationValues = new NumberMap();
  clock: number = BOOT_TIME;
  /** The uuid of the track of events that name none. */
  trackHigh = 0;
  trackLow = 0;
  /** Packets were lost, so that none of this can be trusted until the writer starts afresh. */
  isBroken = false;

  constructor(readonly id: number) {}

  clear(): void {
    this.eventNames = new NumberMap();
    this.annotationNames = new NumberMap();
    this.annotationValues = new NumberMap();
    this.clock = BOOT_TIME;
    this.trackHigh = this.trackLow = 0;
    this.isBroken = false;
  }

  readDefaults(wire: Wire, end: number): void {
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 58) this.clock = wire.low;
      if (field !== 11) continue;
      for (let to = wire.open(), inner = wire.next(to); inner; inner = wire.next(to))
        if (inner === 11) [this.trackHigh, this.trackLow] = [wire.high, wire.low];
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

  private tableOf(field: number): NumberMap | null {
    if (field === EVENT_NAMES) return this.eventNames;
    if (field === ANNOTATION_NAMES) return this.annotationNames;
    return field === ANNOTATION_VALUES ? this.annotationValues : null;
  }
}
