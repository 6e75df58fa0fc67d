import { ANNOTATION_LANE } from '../../trace/devices';
import { nameWithin, type Preparation, type Source } from '../format';
import type { RankFile } from '../sorting/rank-files';
import { isTime } from '../sorting/records';
import { type Track, UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';

/** A process of the operating system, and its tracks. Each is made when it is first asked for. */
export class ProfiledProcess extends UnsortedProcess {
  readonly threads = new Map<number, Track>();
  private readonly streams = new Map<number, Map<number | string, Track>>();
  private readonly lanes = new Map<string, Track>();

  constructor(
    private readonly file: ProfiledFile,
    readonly pid: number,
  ) {
    super(`Process ${pid}`, pid);
  }

  thread(tid: number): Track {
    let thread = this.threads.get(tid);
    if (!thread) {
      thread = this.file.own(this.file.unsorted.addTrack(this, `Thread ${tid}`));
      // On Linux the main thread has the process's own number.
      thread.order = tid === this.pid ? -1 : tid;
      this.threads.set(tid, thread);
    }
    return thread;
  }

  /** `id` is a stream's number, or else its whole name. */
  stream(device: number, id: number | string): Track {
    const known = this.streams.get(device)?.get(id);
    if (known) return known;
    const name = `GPU ${device}, ${typeof id === 'number' ? `stream ${id}` : id}`;
    const stream = this.file.own(this.file.unsorted.addTrack(this, name, 'stream'));
    // Streams are numbered as they are created, which tells the communicators on them apart.
    stream.order = device * 2 ** 32 + Number(/\d+/.exec(String(id)) ?? 0);
    this.streams.set(device, (this.streams.get(device) ?? new Map()).set(id, stream));
    return stream;
  }

  firstStream(device: number): Track {
    return this.streams.get(device)?.values().next().value ?? this.stream(device, 0);
  }

  /** A stream that has run something, for records that do not name its device. */
  usedStream(id: number): Track | undefined {
    for (const ofDevice of this.streams.values()) if (ofDevice.has(id)) return ofDevice.get(id);
  }

  lane(name: string): Track {
    const lane = this.lanes.get(name) ?? this.file.own(this.file.unsorted.addTrack(this, name, 'lane'));
    this.lanes.set(name, lane);
    return lane;
  }
}

/** One file of a GPU profiler that records whole processes. */
export class ProfiledFile implements RankFile {
  readonly tracks: Track[] = [];
  readonly processes = new Map<number, ProfiledProcess>();
  origin: bigint | null = null;
  jobSize = 0;
  first = Infinity;
  last = -Infinity;

  constructor(
    readonly unsorted: UnsortedTrace,
    readonly path: string,
    readonly name: string,
    /** From 0 to 1, within this file. */
    readonly progress: (fraction: number) => void,
  ) {}

  process(pid: number): ProfiledProcess {
    let process = this.processes.get(pid);
    if (!process) {
      process = new ProfiledProcess(this, pid);
      this.processes.set(pid, process);
    }
    return process;
  }

  annotationsOf(stream: Track): Track {
    return this.own(this.unsorted.addLane(stream, ANNOTATION_LANE));
  }

  own(track: Track): Track {
    track.nestsByTime = true;
    this.tracks.push(track);
    return track;
  }

  /** Counts an event, or reports it if its times are impossible. `table` says where in the file it is. */
  accepts(start: number, end: number, table: string): boolean {
    if (!(Number.isInteger(start) && Number.isInteger(end) && start <= end && isTime(start) && isTime(end))) {
      this.unsorted.defect('damagedRecord', `${table} of ${this.name}`);
      return false;
    }
    if (start < this.first) this.first = start;
    if (end > this.last) this.last = end;
    this.unsorted.events++;
    return true;
  }
}

export const profiledFiles = (unsorted: UnsortedTrace, source: Source, { progress }: Preparation): ProfiledFile[] =>
  source.files.map(
    (path, index, { length }) =>
      new ProfiledFile(unsorted, path, nameWithin(source, path), (fraction) => progress((index + fraction) / length)),
  );
