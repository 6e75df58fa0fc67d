import { NONE, type RegionIndex } from '../../trace/definitions';
import { OPEN_OBJECT, QUOTE, skipValue } from '../bytes/json';
import { hashBytes, type NameId } from '../bytes/names';
import { AsyncSlices } from '../sorting/async-slices';
import { FlowPart, type Flows } from '../sorting/flows';
import { Flag, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';
import type { Rows } from './rows';

/** Reads the events that belong together by an id: the parts of flows, and the two ends of async slices. */
export class LinkedEvents {
  /** Of the flow that is being read. */
  private tag = NONE;
  private bytes = 0;
  private readonly seeds: number[] = [];
  private readonly asyncSlices: AsyncSlices;

  constructor(
    private readonly run: { unsorted: UnsortedTrace; flows: Flows },
    private readonly event: TraceEvent,
    private readonly rows: Rows,
  ) {
    this.asyncSlices = new AsyncSlices(run.unsorted);
  }

  addFlow(part: number, time: number): void {
    const { event } = this;
    const key = this.hashOf(event.idAt, this.seedOf(event.category) * 65599 + this.seedOf(event.name));
    const flags = part === FlowPart.end && !event.bindsToEnclosing ? Flag.atNextSlice : 0;
    this.tag = NONE;
    this.bytes = 0;
    event.forEachArgument(this.readFlowArgument);
    this.run.flows.add(this.rows.thread(), time, 0, key, part, flags, this.tag, this.bytes);
  }

  /** For a slice with a `bind_id`, which is itself a part of a flow. */
  addBoundFlow(track: Track, time: number): void {
    const { event, run } = this;
    const key = this.hashOf(event.bindIdAt, 0);
    if (event.flowsIn) run.flows.add(track, time, 0, key, event.flowsOut ? FlowPart.step : FlowPart.target);
    else if (event.flowsOut) run.flows.add(track, time, 0, key, FlowPart.source);
  }

  addAsync(phase: string, time: number, region: RegionIndex): void {
    const { event } = this;
    const track = this.rows.ofProcess('Async', 'lane');
    // The old kind is joined by name too. An `id2` that is not global counts only in its process.
    const isLocal =
      event.window.bytes[event.idAt] === OPEN_OBJECT && event.textAt(event.idAt, event.idAt + 16).includes('local');
    const seed = this.hashOf(event.scopeAt, event.category * 65599 + ('SF'.includes(phase) ? event.name : NONE));
    const key = this.hashOf(event.idAt, seed + (isLocal ? track.id + 1 : 0));
    if ('eF'.includes(phase)) this.asyncSlices.end(track, time, key, region);
    else if ('bS'.includes(phase)) this.asyncSlices.begin(track, time, key, region);
    else this.run.unsorted.spool.add(track, time, Kind.slice, 0, region, 0, 0, time);
  }

  /** Ends the async slices that are still open. Returns how many ends had no beginning. */
  finish(last: number): number {
    return this.asyncSlices.finish(last);
  }

  private readonly readFlowArgument = (name: NameId, from: number, to: number): void => {
    const value = this.event.numberAt(from, to);
    if (!(value >= 0 && value < Infinity)) return;
    const text = this.event.argumentNames.texts[name];
    if (text === 'tag') this.tag = value;
    else if (text === 'bytes' || text === 'size') this.bytes = value;
  };

  /** Of the value at a position, the same with quotes as without. */
  private hashOf(at: number, seed: number): number {
    if (at === NONE) return seed;
    const { bytes, view } = this.event.window;
    const quote = Number(bytes[at] === QUOTE);
    return hashBytes(view, at + quote, skipValue(bytes, view, at) - quote, seed);
  }

  /** A number for a name that is the same in all files. */
  private seedOf(name: NameId): number {
    this.seeds[name + 1] ??= [...this.event.text(name)].reduce(
      (seed, letter) => (Math.imul(seed, 31) + letter.charCodeAt(0)) | 0,
      0,
    );
    return this.seeds[name + 1];
  }
}
