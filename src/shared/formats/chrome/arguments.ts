import type { RegionIndex } from '../../trace/definitions';
import { QUOTE } from '../bytes/json';
import type { NameId } from '../bytes/names';
import { attributeOwner, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';

/** Longer values, such as whole stacks and screenshots, are left out. */
const LONGEST_TEXT = 256;

/** Turns the `args` of events into attributes and counter samples. */
export class Arguments {
  private track!: Track;
  private time = 0;
  private owner = 0;
  private prefix = '';
  private readonly attributeOfName: number[] = [];

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly event: TraceEvent,
  ) {}

  addAttributes(track: Track, time: number, region: RegionIndex): void {
    this.owner = attributeOwner(region);
    this.track = track;
    this.time = time;
    this.event.forEachArgument(this.addAttribute);
  }

  /** Each number is a series of the counter `name`. */
  addSamples(track: Track, time: number, name: string): void {
    this.track = track;
    this.time = time;
    this.prefix = name;
    this.event.forEachArgument(this.addSample);
  }

  private readonly addAttribute = (name: NameId, from: number, to: number): void => {
    if (to - from > LONGEST_TEXT) return;
    const { unsorted, event } = this;
    this.attributeOfName[name] ??= unsorted.attributeName(event.argumentNames.texts[name]);
    const number = event.window.bytes[from] === QUOTE ? Number.NaN : event.numberAt(from, to);
    const isText = !Number.isFinite(number);
    const value = isText ? unsorted.string(event.textAt(from, to)) : number;
    unsorted.spool.add(
      this.track,
      this.time,
      Kind.attribute,
      0,
      this.attributeOfName[name],
      Number(isText),
      this.owner,
      value,
    );
  };

  private readonly addSample = (series: NameId, from: number, to: number): void => {
    const { unsorted, event, prefix } = this;
    const value = event.numberAt(from, to);
    if (!Number.isFinite(value)) return;
    const text = event.argumentNames.texts[series];
    const name = text === 'value' || text === prefix ? prefix : `${prefix} ${text}`;
    unsorted.spool.add(
      this.track,
      this.time,
      Kind.sample,
      0,
      unsorted.counter({ name, unit: '', accumulated: false }),
      0,
      0,
      value,
    );
  };
}
