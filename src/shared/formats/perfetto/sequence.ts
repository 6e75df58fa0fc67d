import type { NameId, Names } from '../bytes/names';
import { BOOT_TIME, type ClockTable } from './clocks';
import type { Wire } from './wire';

/** The fields of InternedData that are read. */
export const Interned = { eventNames: 2, annotationNames: 3, annotationValues: 29 } as const;

/** What the packets of one writer leave for those that follow. */
export class Sequence {
  readonly clocks: ClockTable = new Map();
  /** By field of InternedData, and then by id. */
  readonly interned: Record<number, Map<number, NameId>> = {
    [Interned.eventNames]: new Map(),
    [Interned.annotationNames]: new Map(),
    [Interned.annotationValues]: new Map(),
  };
  clock: number = BOOT_TIME;
  track = 0;
  /** Packets were lost, so that none of this can be trusted until the writer starts afresh. */
  isBroken = false;

  constructor(readonly id: number) {}

  clear(): void {
    for (const names of Object.values(this.interned)) names.clear();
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
      const table = this.interned[field];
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
}
