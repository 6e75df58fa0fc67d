import type { Wire } from '../bytes/wire';
import type { DeviceEvents } from '../gpu/device-events';
import type { ProfiledFile } from '../gpu/profiled-file';
import { addHostEvent, addStreamEvent, gpuOfPlane, plainXlaEvent, streamOfLine } from '../gpu/xla';
import type { Track } from '../sorting/unsorted-trace';
import type { Visit, Visitor } from './messages';
import { exactNumberIn, Field, type Plane } from './plane';

/** A line's time counts from 1970 if it is above a year's nanoseconds, and else from the start of the profile. */
const YEAR = 365n * 86_400n * 1_000_000_000n;

/** Reads the events of one line. Its name and its time come before them. */
export class Line implements Visitor {
  private name = '';
  private nanoseconds = 0n;
  /** From the file's origin. */
  private start = 0;
  private track?: Track;

  constructor(
    private readonly events: DeviceEvents,
    private readonly file: ProfiledFile,
    private readonly plane: Plane,
    private readonly startOfProfile: bigint,
  ) {}

  field(number: number): Visit {
    if (number === Field.line.event) return this.addEvent;
    return (wire) => {
      if (number === Field.line.name) this.name = wire.text;
      else if (number === Field.line.nanoseconds) this.nanoseconds = exactNumberIn(wire);
    };
  }

  private readonly addEvent = (wire: Wire): void => {
    const { events, file, plane } = this;
    const track = this.track ?? this.begin();
    const event = plainXlaEvent('', 0, 0);
    if (!plane.readEvent(wire, event)) file.unsorted.defect('undefinedReference', `${plane.name} of ${file.name}`);
    event.start = this.start + Math.round(event.start / 1000);
    event.end = this.start + Math.round(event.end / 1000);
    if (!file.accepts(event.start, event.end, plane.name)) return;
    if (track.kind === 'stream') addStreamEvent(events, track, event);
    else if (track.kind === 'thread') addHostEvent(events, track, event);
    else events.addSlice(track, file.unsorted.region(event.name), event.start, event.end);
  };

  private begin(): Track {
    const { file, nanoseconds } = this;
    const start = nanoseconds > YEAR ? nanoseconds : this.startOfProfile + nanoseconds;
    file.origin ??= start;
    this.start = Number(start - file.origin);
    this.track = this.newTrack();
    return this.track;
  }

  private newTrack(): Track {
    const { file, name, plane } = this;
    const process = file.process(0);
    const [device, stream] = [gpuOfPlane(plane.name), streamOfLine(name)];
    if (device !== null && stream !== null) return process.stream(device, stream);
    if (device !== null) return file.annotationsOf(process.firstStream(device));
    if (!plane.name.startsWith('/host:CPU')) return process.lane(`${plane.name}, ${name}`);
    // The ids of lines have 64 bits, and mean nothing to a user.
    const thread = process.thread(process.threads.size + 1);
    return Object.assign(thread, { name: name || thread.name, order: /^(python|Main)/.test(name) ? 0 : 1 });
  }
}
