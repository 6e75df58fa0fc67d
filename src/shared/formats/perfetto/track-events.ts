import { NONE, type RegionIndex } from '../../trace/definitions';
import type { NameId, Names } from '../bytes/names';
import type { NumberMap } from '../bytes/number-map';
import type { Wire } from '../bytes/wire';
import { AsyncSlices } from '../sorting/async-slices';
import { FlowPart, type Flows } from '../sorting/flows';
import { isTime, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import type { Clocks } from './clocks';
import type { Descriptor, Descriptors } from './descriptors';
import { Bit, EventField, Row, TYPE_SHIFT } from './packet-rows';
import type { Sequence } from './sequence';

const [BEGIN, END, INSTANT, COUNTER] = [1, 2, 3, 4];

/** Adds TrackEvent messages to an unsorted trace. */
export class TrackEvents {
  hasLeftOutArguments = false;
  first = Infinity;
  last = -Infinity;
  private readonly asyncSlices: AsyncSlices;
  private readonly regions: RegionIndex[] = [];
  private readonly flowIds: number[] = [];
  private readonly lastFlowIds: number[] = [];
  /** Where each annotation starts and ends. */
  private readonly annotations: number[] = [];
  private readonly lists = [this.flowIds, this.lastFlowIds, this.annotations];
  /** The details of the current event. */
  private name: NameId = NONE;
  private value = 0;
  private legacyAt = 0;
  private legacyEnd = 0;
  /** Of `Bit`: what makes an event worth reading again. */
  private readonly wanted: number;

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly flows: Flows,
    private readonly descriptors: Descriptors,
    private readonly names: Names,
    private readonly keepsArguments: boolean,
  ) {
    this.wanted = Bit.details | (keepsArguments ? Bit.annotations : 0);
    this.asyncSlices = new AsyncSlices(unsorted);
  }

  /** Adds the event of a packet that was scanned into `rows`. */
  add(wire: Wire, rows: Int32Array, row: number, sequence: Sequence, { time }: Clocks): void {
    const { unsorted, descriptors } = this;
    const bits = rows[row + Row.bits];
    const type = bits >> TYPE_SHIFT;
    const hasDetails = (bits & this.wanted) !== 0;
    this.name = bits & Bit.nameId ? sequence.eventNames.get(rows[row + Row.nameId] >>> 0) : NONE;
    this.value = this.legacyEnd = 0;
    if (hasDetails) this.readDetails(wire, rows[row + Row.eventFrom], rows[row + Row.eventEnd], sequence);
    if (bits & Bit.annotations && !this.keepsArguments) this.hasLeftOutArguments = true;
    const descriptor =
      bits & Bit.track
        ? descriptors.withUuid(rows[row + Row.trackHigh], rows[row + Row.trackLow])
        : descriptors.withUuid(sequence.trackHigh, sequence.trackLow);
    const { track } = descriptor;
    const tie = track.tieAt(time);
    if (time < this.first) this.first = time;
    if (time > this.last) this.last = time;
    if (type === BEGIN || type === INSTANT)
      unsorted.spool.add(track, time, Kind.enter, tie, this.regionOf(this.name), 0, 0, 0);
    else if (type === COUNTER) this.addSample(descriptor, time, this.value);
    else if (this.legacyEnd > 0) this.addLegacy(wire, this.legacyAt, this.legacyEnd, track, time, this.name);
    if (hasDetails) this.addExtras(wire, sequence, track, time, tie);
    if (type === END || type === INSTANT) unsorted.spool.add(track, time, Kind.leave, track.tieAt(time), NONE, 0, 0, 0);
    unsorted.events++;
  }

  finish(file: string): void {
    this.unsorted.defect('unbalancedLeave', `async events in ${file}`, this.asyncSlices.finish(this.last));
  }

  private readDetails(wire: Wire, from: number, end: number, sequence: Sequence): void {
    for (const list of this.lists) while (list.length > 0) list.pop();
    wire.at = from;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === EventField.name) this.name = this.names.id(wire.view, wire.from, wire.at);
      else if (field === EventField.nameId && wire.high !== 0) this.name = sequence.eventNames.get(wire.id);
      else if (field === EventField.integer) this.value = wire.integer;
      else if (field === EventField.double) this.value = wire.double;
      else if (field === EventField.flows || field === EventField.oldFlows)
        wire.readIds(this.flowIds, field === EventField.flows);
      else if (field === EventField.lastFlows || field === EventField.oldLastFlows)
        wire.readIds(this.lastFlowIds, field === EventField.lastFlows);
      else if (field === EventField.annotation && this.keepsArguments) this.annotations.push(wire.from, wire.at);
      else if (field === EventField.legacy) {
        this.legacyAt = wire.from;
        this.legacyEnd = wire.at;
      }
    }
  }

  private addExtras(wire: Wire, sequence: Sequence, track: Track, time: number, tie: number): void {
    const { annotations, flows } = this;
    for (const id of this.flowIds) flows.add(track, time, tie, id, FlowPart.link);
    for (const id of this.lastFlowIds) flows.add(track, time, tie, id, FlowPart.end);
    for (let at = 0; at < annotations.length; at += 2) {
      wire.at = annotations[at];
      this.addAnnotation(wire, annotations[at + 1], sequence, track, time, tie);
    }
  }

  private addAnnotation(wire: Wire, end: number, sequence: Sequence, track: Track, time: number, tie: number): void {
    const { unsorted } = this;
    const textOf = (table: NumberMap) => this.names.texts[table.get(wire.id)];
    let name: string | undefined;
    let value: string | number | undefined;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 1) name = textOf(sequence.annotationNames);
      else if (field === 10) name = wire.text;
      else if (field <= 4) value = wire.integer;
      else if (field === 5) value = wire.double;
      else if (field === 6) value = wire.text;
      else if (field === 17) value = textOf(sequence.annotationValues);
    }
    if (name === undefined || value === undefined) return;
    const stored = typeof value === 'string' ? unsorted.string(value) : value;
    unsorted.spool.add(
      track,
      time,
      Kind.attribute,
      tie,
      unsorted.attributeName(name),
      Number(typeof value === 'string'),
      0,
      stored,
    );
  }

  private addSample(descriptor: Descriptor, time: number, value: number): void {
    const { track, isIncremental, multiplier } = descriptor;
    if (!Number.isFinite(value)) return;
    // It gets its name at the end, since its descriptor may still come.
    if (descriptor.counter === NONE)
      descriptor.counter = this.unsorted.counter({ name: `${track.id}`, unit: '', accumulated: isIncremental });
    this.unsorted.spool.add(
      track,
      time,
      isIncremental ? Kind.increment : Kind.sample,
      0,
      descriptor.counter,
      0,
      0,
      value * multiplier,
    );
  }

  /** Chrome still writes some events with the phases of its JSON. */
  private addLegacy(wire: Wire, from: number, end: number, track: Track, time: number, name: NameId): void {
    const { spool } = this.unsorted;
    let [phase, duration, id] = [' ', 0, 0];
    wire.at = from;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 2) phase = String.fromCharCode(wire.low);
      else if (field === 3) duration = wire.integer * 1000;
      else if (field === 6 || field === 10 || field === 11) id = wire.id;
    }
    const tie = track.tieAt(time);
    if (phase === 'B') spool.add(track, time, Kind.enter, tie, this.regionOf(name), 0, 0, 0);
    else if (phase === 'E') spool.add(track, time, Kind.leave, tie, NONE, 0, 0, 0);
    else if ('stf'.includes(phase)) this.flows.add(track, time, tie, id, 'stf'.indexOf(phase));
    else if ('bS'.includes(phase))
      this.asyncSlices.begin(this.descriptors.asyncLaneOf(track), time, id, this.regionOf(name));
    else if ('eF'.includes(phase))
      this.asyncSlices.end(this.descriptors.asyncLaneOf(track), time, id, name === NONE ? NONE : this.regionOf(name));
    else if ('XiIRn'.includes(phase) && duration >= 0 && isTime(time + duration)) {
      track.nestsByTime = true;
      spool.add(track, time, Kind.slice, tie, this.regionOf(name), 0, 0, time + duration);
    }
  }

  private regionOf(name: NameId): RegionIndex {
    const { regions } = this;
    while (regions.length <= name + 1) regions.push(NONE);
    if (regions[name + 1] === NONE) regions[name + 1] = this.unsorted.region(this.names.texts[name] ?? '');
    return regions[name + 1];
  }
}
