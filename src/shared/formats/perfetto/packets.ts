import { checkLimit } from '../../trace/limits';
import { Names } from '../bytes/names';
import { Wire } from '../bytes/wire';
import type { Batch } from '../format';
import type { Flows } from '../sorting/flows';
import type { RankFile } from '../sorting/rank-files';
import { isTime } from '../sorting/records';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import { Clocks } from './clocks';
import { Descriptors } from './descriptors';
import { positionIn } from './packet-finder';
import { Bit, ROW_WORDS, Row } from './packet-rows';
import type { FilePlace } from './scan';
import { Sequence } from './sequence';
import { TrackEvents } from './track-events';

const [SNAPSHOT, INTERNED, DEFAULTS, DESCRIPTOR] = [6, 12, 59, 60];

/** Adds the TracePacket messages of one file to an unsorted trace. */
export class Packets {
  private readonly names = new Names();
  readonly clocks = new Clocks();
  private readonly sequences = new Map<number, Sequence>();
  private readonly descriptors: Descriptors;
  private readonly events: TrackEvents;
  private readonly wire = new Wire();
  /** A writer's packets come in runs. */
  private sequence: Sequence | null = null;

  constructor(
    private readonly unsorted: UnsortedTrace,
    flows: Flows,
    private readonly file: string,
    keepsArguments: boolean,
  ) {
    this.descriptors = new Descriptors(unsorted);
    this.events = new TrackEvents(unsorted, flows, this.descriptors, this.names, keepsArguments);
  }

  add({ bytes, rows, note }: Batch<FilePlace>): void {
    const noteDamage = (position: number) => this.unsorted.defect('damagedRecord', `byte ${position} of ${this.file}`);
    for (const position of note.damaged) noteDamage(position);
    if (note.cutAt !== undefined) this.unsorted.defect('truncatedFile', `byte ${note.cutAt} of ${this.file}`);
    this.wire.over(bytes);
    for (let row = 0; row < rows.length; row += ROW_WORDS)
      if (!this.read(rows, row)) noteDamage(positionIn(note, rows[row + Row.from]));
  }

  /** `clock` is the one that all files share. */
  finish(clock: number): RankFile {
    this.descriptors.finish();
    this.events.finish(this.file);
    if (this.events.hasLeftOutArguments) this.unsorted.defect('argumentsLeftOut', this.file);
    const { first, last } = this.events;
    const origin = first > last ? null : (this.clocks.originOn(clock) ?? 0n);
    return { name: this.file, tracks: this.descriptors.tracks, origin, first, last };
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
