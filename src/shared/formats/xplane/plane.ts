import { checkLimit } from '../../trace/limits';
import type { Wire } from '../bytes/wire';
import { setXlaField, type XlaEvent, xlaFields } from '../gpu/xla';
import type { Visit, Visitor } from './messages';

/** The numbers of the fields of XSpace and its messages. */
export const Field = {
  space: { plane: 1 },
  plane: { name: 2, line: 3, eventMetadata: 4, statMetadata: 5, stat: 6 },
  mapEntry: { key: 1, value: 2 },
  metadata: { name: 2, stat: 5 },
  line: { name: 2, nanoseconds: 3, event: 4 },
  event: { metadata: 1, offset: 2, duration: 3, stat: 4 },
  stat: { metadata: 1, unsigned: 3, signed: 4, text: 5, reference: 7 },
} as const;

/** A reference is the id of a statistic whose name is the value. */
interface Stat {
  id: number;
  value: bigint | string;
  reference: number | null;
}

export const exactNumberIn = ({ high, low }: Wire): bigint => (BigInt(high) << 32n) + BigInt(low >>> 0);

/** Null unless it is wanted. Its id comes first. */
function readStat(wire: Wire, isWanted: (id: number) => boolean = () => true): Stat | null {
  const end = wire.open();
  const stat: Stat = { id: 0, value: '', reference: null };
  for (let field = wire.next(end); field !== 0; field = wire.next(end)) {
    if (field === Field.stat.metadata) stat.id = wire.integer;
    else if (!isWanted(stat.id)) break;
    else if (field === Field.stat.text) stat.value = wire.text;
    else if (field === Field.stat.reference) stat.reference = wire.integer;
    else if (field === Field.stat.unsigned || field === Field.stat.signed) stat.value = exactNumberIn(wire);
  }
  wire.at = end;
  return isWanted(stat.id) ? stat : null;
}

/** What a plane's events refer to. It follows them in the file, so a pass of its own reads it. */
export class Plane implements Visitor {
  name = '';
  private hasLines = false;
  private readonly eventKinds = new Map<number, { name: string; stats: Stat[] }>();
  private readonly statNames = new Map<number, string>();
  private readonly stats: Stat[] = [];

  field(number: number): Visit {
    if (number === Field.plane.line) this.hasLines = true;
    if (number === Field.plane.name)
      return (wire) => {
        this.name = wire.text;
      };
    if (number === Field.plane.stat) return (wire) => this.stats.push(readStat(wire) as Stat);
    // A plane without lines keeps whole programs in the metadata of its events.
    if (number === Field.plane.statMetadata || (number === Field.plane.eventMetadata && this.hasLines))
      return (wire) => this.readMetadata(wire, number === Field.plane.eventMetadata);
  }

  /** In nanoseconds since 1970, if this is the plane that says so. */
  get startOfProfile(): bigint | undefined {
    const value = this.stats.find(({ id }) => this.statNames.get(id) === 'profile_start_time')?.value;
    return typeof value === 'bigint' ? value : undefined;
  }

  /** Its times are picoseconds from the start of its line. False if its name is not defined. */
  readEvent(wire: Wire, event: XlaEvent): boolean {
    const end = wire.open();
    let [id, duration] = [0, 0];
    for (let field = wire.next(end); field !== 0; field = wire.next(end)) {
      if (field === Field.event.metadata) id = wire.integer;
      else if (field === Field.event.offset) event.start = wire.integer;
      else if (field === Field.event.duration) duration = wire.integer;
      else if (field === Field.event.stat) this.apply(readStat(wire, this.isWanted), event);
    }
    const kind = this.eventKinds.get(id);
    for (const stat of kind?.stats ?? []) this.apply(stat, event);
    event.name = kind?.name ?? '';
    event.end = event.start + duration;
    return kind !== undefined;
  }

  private readonly isWanted = (id: number) => xlaFields.has(this.statNames.get(id) ?? '');

  private apply(stat: Stat | null, event: XlaEvent): void {
    const field = stat && xlaFields.get(this.statNames.get(stat.id) ?? '');
    if (!stat || !field) return;
    const value = stat.reference === null ? stat.value : (this.statNames.get(stat.reference) ?? '');
    setXlaField(event, field, typeof value === 'bigint' ? Number(value) : value);
  }

  private readMetadata(wire: Wire, isOfEvent: boolean): void {
    let [id, name] = [0, ''];
    const stats: Stat[] = [];
    const end = wire.open();
    for (let field = wire.next(end); field !== 0; field = wire.next(end)) {
      if (field === Field.mapEntry.key) id = wire.integer;
      if (field !== Field.mapEntry.value) continue;
      const last = wire.open();
      for (let inner = wire.next(last); inner !== 0; inner = wire.next(last)) {
        if (inner === Field.metadata.name) name = wire.text;
        else if (inner === Field.metadata.stat && isOfEvent) stats.push(readStat(wire) as Stat);
      }
    }
    if (isOfEvent) this.eventKinds.set(id, { name, stats });
    else this.statNames.set(id, name);
    checkLimit('distinct names', this.eventKinds.size);
  }
}
