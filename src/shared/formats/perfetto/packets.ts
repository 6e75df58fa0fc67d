import { InputError } from '../../input-error';
import { checkLimit, limits } from '../../trace/limits';
import { Names } from '../bytes/names';
import type { Files } from '../format';
import type { Draft } from '../sorting/draft';
import { isTime } from '../sorting/records';
import { Clocks } from './clocks';
import { Descriptors } from './descriptors';
import { Sequence } from './sequence';
import { TrackEvents } from './track-events';
import { Wire } from './wire';

const [STATE_CLEARED, NEEDS_STATE] = [1, 2];
const [SNAPSHOT, INTERNED, COMPRESSED, DEFAULTS, DESCRIPTOR, ZSTD] = [6, 12, 50, 59, 60, 133];

/** Adds TracePacket messages to a draft. */
export class Packets {
  private readonly names = new Names();
  private readonly clocks = new Clocks();
  private readonly sequences = new Map<number, Sequence>();
  private readonly descriptors: Descriptors;
  private readonly events: TrackEvents;
  private unpacked = 0;

  constructor(
    private readonly draft: Draft,
    private readonly files: Files,
    private readonly file: { name: string; size: number },
    keepsArguments: boolean,
  ) {
    this.descriptors = new Descriptors(draft);
    this.events = new TrackEvents(draft, this.descriptors, this.names, keepsArguments);
  }

  /** Reads the packet from `wire.at` to `end`. False if it is damaged. */
  read(wire: Wire, end: number, mayUnpack = true): boolean {
    const from = wire.at;
    let high = 0;
    let low = 0;
    let clock = 0;
    let sequenceId = 0;
    let flags = 0;
    let eventAt = 0;
    let eventEnd = 0;
    let hasTime = false;
    let hasState = false;
    let followsLoss = false;
    wire.isDamaged = false;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 8) {
        hasTime = true;
        high = wire.high;
        low = wire.low;
      } else if (field === 11) {
        eventAt = wire.from;
        eventEnd = wire.at;
      } else if (field === 10) sequenceId = wire.low;
      else if (field === 13) flags |= wire.low;
      else if (field === 58) clock = wire.low;
      else if (field === 41) flags |= wire.low ? STATE_CLEARED : 0;
      else if (field === 42) followsLoss = wire.low !== 0;
      else hasState ||= wire.hasLength;
    }
    if (wire.isDamaged) return false;

    const known = this.sequences.get(sequenceId);
    const sequence = known ?? new Sequence();
    if (!known) checkLimit('sequences of packets', this.sequences.set(sequenceId, sequence).size);
    if (flags & STATE_CLEARED) sequence.clear();
    else if (followsLoss && known) sequence.isBroken = true;
    if (sequence.isBroken && flags & NEEDS_STATE) {
      this.draft.defect('lostPacket', this.file.name);
      return true;
    }
    if (hasState) this.readState(wire, from, end, sequence, mayUnpack);
    const time = hasTime ? this.clocks.timeOf(sequence.clocks, clock || sequence.clock, high, low) : Number.NaN;
    if (eventEnd > 0 && !wire.isDamaged) {
      if (!isTime(time)) return false;
      wire.at = eventAt;
      this.events.read(wire, eventEnd, sequence, time);
    }
    return !wire.isDamaged;
  }

  finish(): void {
    this.descriptors.finish();
    this.events.finish(this.file.name);
    if (this.events.hasLeftOutArguments) this.draft.defect('argumentsLeftOut', this.file.name);
  }

  private readState(wire: Wire, from: number, end: number, sequence: Sequence, mayUnpack: boolean): void {
    wire.at = from;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === INTERNED) sequence.readInterned(wire, wire.open(), this.names);
      else if (field === DEFAULTS) sequence.readDefaults(wire, wire.open());
      else if (field === DESCRIPTOR) this.descriptors.read(wire, wire.open());
      else if (field === SNAPSHOT) this.clocks.readSnapshot(wire, wire.open(), sequence.clocks);
      else if (field === COMPRESSED && !(mayUnpack && this.readCompressed(wire))) wire.isDamaged = true;
      else if (field === ZSTD && wire.hasLength && wire.bytes[wire.from] === 0x28)
        throw new InputError(
          `${this.file.name} is compressed with zstd; record it with deflate compression, or with none.`,
        );
    }
  }

  private readCompressed(outer: Wire): boolean {
    const bytes = this.files.inflate(outer.bytes.subarray(outer.from, outer.at));
    if (!bytes) return false;
    this.unpacked += bytes.length;
    if (this.unpacked > limits['bytes in one record'])
      checkLimit('unpacked bytes for each packed byte', this.unpacked / this.file.size);
    const wire = new Wire();
    // Names are read by whole words.
    wire.bytes = new Uint8Array(bytes.length + 4);
    wire.bytes.set(bytes);
    wire.view = new DataView(wire.bytes.buffer);
    let isWhole = true;
    for (let field = wire.next(bytes.length); field; field = wire.next(bytes.length)) {
      const end = wire.open();
      if (field === 1 && !this.read(wire, end, false)) isWhole = false;
      wire.at = end;
    }
    return isWhole && !wire.isDamaged;
  }
}
