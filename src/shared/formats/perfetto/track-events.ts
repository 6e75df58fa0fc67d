import { NONE, type RegionIndex } from '../../trace/definitions';
import type { NameId, Names } from '../bytes/names';
import { AsyncSlices } from '../sorting/async-slices';
import type { Draft, Track } from '../sorting/draft';
import { FlowPart, Flows } from '../sorting/flows';
import { isTime, Kind } from '../sorting/records';
import type { Descriptor, Descriptors } from './descriptors';
import { Interned, type Sequence } from './sequence';
import type { Wire } from './wire';

const [BEGIN, END, INSTANT, COUNTER] = [1, 2, 3, 4];

/** Adds TrackEvent messages to a draft. */
export class TrackEvents {
  hasLeftOutArguments = false;
  private readonly flows: Flows;
  private readonly asyncSlices: AsyncSlices;
  private readonly regions: RegionIndex[] = [];
  private readonly flowIds: number[] = [];
  private readonly lastFlowIds: number[] = [];
  /** Where each annotation starts and ends. */
  private readonly annotations: number[] = [];
  private readonly lists = [this.flowIds, this.lastFlowIds, this.annotations];
  private last = -Infinity;

  constructor(
    private readonly draft: Draft,
    private readonly descriptors: Descriptors,
    private readonly names: Names,
    private readonly keepsArguments: boolean,
  ) {
    this.flows = new Flows(draft);
    this.asyncSlices = new AsyncSlices(draft);
  }

  read(wire: Wire, end: number, sequence: Sequence, time: number): void {
    const { draft } = this;
    let type = 0;
    let name = NONE;
    let uuid = sequence.track;
    let value = 0;
    let legacyAt = 0;
    let legacyEnd = 0;
    let hasExtras = false;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 9) type = wire.low;
      else if (field === 11) uuid = wire.id;
      else if (field === 10)
        name = sequence.interned[Interned.eventNames].get(wire.high === 0 ? wire.low : wire.id) ?? NONE;
      else if (field === 23) name = this.names.id(wire.view, wire.from, wire.at);
      else if (field === 30) value = wire.integer;
      else if (field === 44) value = wire.double;
      else if (field === 6) {
        legacyAt = wire.from;
        legacyEnd = wire.at;
      } else hasExtras = this.readExtra(wire, field) || hasExtras;
    }
    if (!wire.isDamaged) {
      const descriptor = this.descriptors.get(uuid);
      const { track } = descriptor;
      const tie = track.tieAt(time);
      if (time > this.last) this.last = time;
      if (type === BEGIN || type === INSTANT)
        draft.spool.add(track, time, Kind.enter, tie, this.regionOf(name), 0, 0, 0);
      else if (type === COUNTER) this.addSample(descriptor, time, value);
      else if (legacyEnd > 0) this.addLegacy(wire, legacyAt, legacyEnd, track, time, name);
      if (hasExtras) this.addExtras(wire, sequence, track, time, tie);
      if (type === END || type === INSTANT) draft.spool.add(track, time, Kind.leave, track.tieAt(time), NONE, 0, 0, 0);
      draft.events++;
    }
    if (hasExtras) for (const list of this.lists) while (list.length > 0) list.pop();
  }

  /** Once every track has its process. */
  finish(file: string): void {
    this.flows.finish();
    this.draft.defect('unbalancedLeave', `async events in ${file}`, this.asyncSlices.finish(this.last));
  }

  private readExtra(wire: Wire, field: number): boolean {
    if (field === 47 || field === 36) wire.readIds(this.flowIds, field === 47);
    else if (field === 48 || field === 42) wire.readIds(this.lastFlowIds, field === 48);
    else if (field === 4 && this.keepsArguments) this.annotations.push(wire.from, wire.at);
    else {
      this.hasLeftOutArguments ||= field === 4;
      return false;
    }
    return true;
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

  private addAnnotation(
    wire: Wire,
    end: number,
    { interned }: Sequence,
    track: Track,
    time: number,
    tie: number,
  ): void {
    const { draft } = this;
    const textOf = (table: number) => this.names.texts[interned[table].get(wire.id) ?? NONE];
    let name: string | undefined;
    let value: string | number | undefined;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 1) name = textOf(Interned.annotationNames);
      else if (field === 10) name = wire.text;
      else if (field <= 4) value = wire.integer;
      else if (field === 5) value = wire.double;
      else if (field === 6) value = wire.text;
      else if (field === 17) value = textOf(Interned.annotationValues);
    }
    if (name === undefined || value === undefined) return;
    const stored = typeof value === 'string' ? draft.string(value) : value;
    draft.spool.add(
      track,
      time,
      Kind.attribute,
      tie,
      draft.attributeName(name),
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
      descriptor.counter = this.draft.counter({ name: `${track.id}`, unit: '', accumulated: isIncremental });
    this.draft.spool.add(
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
    const { spool } = this.draft;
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
    else if ('bSeF'.includes(phase))
      this.asyncSlices.add(
        this.descriptors.asyncLaneOf(track),
        time,
        id,
        'eF'.includes(phase) ? NONE : this.regionOf(name),
      );
    else if ('XiIRn'.includes(phase) && duration >= 0 && isTime(time + duration)) {
      track.nestsByTime = true;
      spool.add(track, time, Kind.slice, tie, this.regionOf(name), 0, 0, time + duration);
    }
  }

  private regionOf(name: NameId): RegionIndex {
    const { regions } = this;
    while (regions.length <= name + 1) regions.push(NONE);
    if (regions[name + 1] === NONE) regions[name + 1] = this.draft.region(this.names.texts[name] ?? '');
    return regions[name + 1];
  }
}
