import { checkLimit } from '../../trace/limits';
import { Names } from '../bytes/names';
import type { Batch } from '../format';
import { isTime } from '../sorting/records';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import { Clocks } from './clocks';
import { Descriptors } from './descriptors';
import { type Place, positionIn } from './packet-finder';
import { Bit, ROW_WORDS, Row } from './packet-rows';
import { Sequence } from './sequence';
import { TrackEvents } from './track-events';
import { Wire } from './wire';

const [SNAPSHOT, INTERNED, DEFAULTS, DESCRIPTOR] = [6, 12, 59, 60];

/** Adds TracePacket messages to an unsorted trace. */
export class Packets {
  private readonly names = new Names();
  private readonly clocks = new Clocks();
  private readonly sequences = new Map<number, Sequence>();
  private readonly descriptors: Descriptors;
  private readonly events: TrackEvents;
  private readonly wire = new Wire();
  /** A writer's packets come in runs. */
  private sequence: Sequence | null = null;

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly file: string,
    keepsArguments: boolean,
  ) {
    this.descriptors = new Descriptors(unsorted);
    this.events = new TrackEvents(unsorted, this.descriptors, this.names, keepsArguments);
  }

  add({ bytes, rows, note }: Batch<Place>): void {
    const noteDamage = (position: number) => this.unsorted.defect('damagedRecord', `byte ${position} of ${this.file}`);
    for (const position of note.damaged) noteDamage(position);
    this.wire.over(bytes);
    for (let row = 0; row < rows.length; row += ROW_WORDS)
      if (!this.read(rows, row)) noteDamage(positionIn(note, rows[row + Row.from]));
  }

  finish(): void {
    this.descriptors.finish();
    this.events.finish(this.file);
    if (this.events.hasLeftOutArguments) this.unsorted.defect('argumentsLeftOut', this.file);
  }

  /** False if the packet is damaged. */
  private read(rows: Int32Array, row: number): boolean {
    const { wire, clocks } = this;
    const bits = rows[row + Row.bits];
    const id = rows[row + Row.sequence];
    const known = this.sequence?.id === id ? this.sequence : this.sequences.get(id);
    const sequence = known ?? new Sequence(id);
    if (!known) checkLimit('sequences of packets', this.sequences.set(id, sequence).size);
    this.sequence = sequence;
    if (bits & Bit.clearsState) sequence.clear();
    else if (bits & Bit.followsLoss && known) sequence.isBroken = true;
    if (sequence.isBroken && bits & Bit.needsState) {
      this.unsorted.defect('lostPacket', this.file);
      return true;
    }
    wire.isDamaged = false;
    if (bits & Bit.state) this.readState(rows[row + Row.from], rows[row + Row.end], sequence);
    const clock = rows[row + Row.clock] || sequence.clock;
    if (bits & Bit.time) clocks.read(sequence.clocks, clock, rows[row + Row.timeHigh], rows[row + Row.timeLow]);
    if (bits & Bit.event && !wire.isDamaged) {
      if (!(bits & Bit.time && isTime(clocks.time))) return false;
      this.events.add(wire, rows, row, sequence, clocks);
    }
    return !wire.isDamaged;
  }

  private readState(from: number, end: number, sequence: Sequence): void {
    const { wire } = this;
    wire.at = from;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === INTERNED) sequence.readInterned(wire, wire.open(), this.names);
      else if (field === DEFAULTS) sequence.readDefaults(wire, wire.open());
      else if (field === DESCRIPTOR) this.descriptors.read(wire, wire.open());
      else if (field === SNAPSHOT) this.clocks.readSnapshot(wire, wire.open(), sequence.clocks);
    }
  }
}
