import { ANNOTATION_LANE } from '../../trace/devices';
import { compareNames } from '../sorting/sort-trace';
import { type Track, UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';

/** What one pid has in one file. */
export interface Pid {
  /** As the file has it. */
  text: string;
  process: UnsortedProcess;
  threads: Map<number, Track>;
  /** Its tracks that are no thread's, by name. */
  others: Map<string, Track>;
  label: string;
}

export const streamsOf = ({ threads }: Pid): Track[] => [...threads.values()].filter(({ kind }) => kind === 'stream');

const isWholeNumber = (text: string) => /^-?\d+$/.test(text);

/** The tracks of one file, by pid and tid. */
export class Rows {
  readonly tracks: Track[] = [];
  /** Such a file's launches and operators are read from its arguments. */
  hasXlaPlanes = false;
  private readonly pidsById = new Map<number, Pid>();
  private readonly annotations = new Map<Track, Track>();
  /** Recent threads, by a hash of their two numbers. */
  private readonly recent: (Track | null)[] = Array(1024).fill(null);
  private readonly recentIds = new Float64Array(2 * 1024).fill(Number.NaN);

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly event: TraceEvent,
  ) {}

  /** In the order of their numbers. */
  get pids(): Pid[] {
    return [...this.pidsById.values()].sort((one, other) => compareNames(one.text, other.text));
  }

  /** The event's thread. */
  thread(): Track {
    const { pid, tid } = this.event;
    const slot = (((pid | 0) * 37 + (tid | 0) * 2) % 1021) & 1023;
    if (this.recentIds[2 * slot] === pid && this.recentIds[2 * slot + 1] === tid) return this.recent[slot] as Track;
    const track = this.threadNumbered(tid);
    this.recent[slot] = track;
    this.recentIds[2 * slot] = pid;
    this.recentIds[2 * slot + 1] = tid;
    return track;
  }

  /** Another thread of the event's process. */
  threadNumbered(tid: number): Track {
    return this.pid().threads.get(tid) ?? this.addThread(tid);
  }

  /** A track that belongs to the event's process as a whole. */
  ofProcess(name: string, kind: 'lane' | 'counters'): Track {
    const { process, others } = this.pid();
    const track = others.get(name) ?? this.own(this.unsorted.addTrack(process, name, kind));
    others.set(name, track);
    return track;
  }

  /** For slices that describe a stream's work rather than being it. */
  annotationsOf(stream: Track): Track {
    const track = this.annotations.get(stream) ?? this.own(this.unsorted.addLane(stream, ANNOTATION_LANE));
    this.annotations.set(stream, track);
    return track;
  }

  addMetadata(name: string): void {
    const values = this.event.argumentsByName();
    const text = values.get('name')?.trim();
    const order = Number(values.get('sort_index'));
    const rank = values.get('rank') ?? '';
    if (name === 'process_name' && /^\d{1,7}$/.test(rank)) this.pid().process.rankNumber = Number(rank);
    if (name === 'process_name' && /^\/(host|device):/.test(text ?? '')) this.hasXlaPlanes = true;
    if (name === 'process_name' && text) this.pid().process.name = text;
    else if (name === 'process_labels') this.pid().label = values.get('labels') ?? '';
    else if (name === 'thread_name' && text) this.thread().name = text;
    else if (name === 'process_sort_index' && order <= Infinity) this.pid().process.order = order;
    else if (name === 'thread_sort_index' && order <= Infinity && this.event.tid !== this.event.pid)
      this.thread().order = order;
  }

  /** Makes one rank of these pids. The PyTorch profiler gives each device a pid of its own. */
  merge(process: UnsortedProcess, pids: Pid[]): void {
    const devices = pids.filter((pid) => streamsOf(pid).length > 0);
    for (const pid of devices) {
      const device = /GPU \d+/.exec(pid.label)?.[0] ?? (pid.label || (devices.length > 1 && `GPU ${pid.text}`));
      for (const stream of streamsOf(pid))
        stream.name = `${device ? `${device}, ` : ''}${stream.name.replace(/^Thread /, 'stream ')}`;
    }
    const merged = new Set(pids.map((pid) => pid.process));
    for (const track of this.tracks) if (merged.has(track.process)) track.process = process;
  }

  private pid(): Pid {
    const { pid } = this.event;
    let found = this.pidsById.get(pid);
    if (!found) {
      const text = this.event.textOfId(pid);
      const isNumber = isWholeNumber(text);
      const process = new UnsortedProcess(
        isNumber ? `Process ${text}` : text,
        isNumber ? Number(text) : Number.MAX_VALUE,
      );
      found = { text, process, threads: new Map(), others: new Map(), label: '' };
      this.pidsById.set(pid, found);
    }
    return found;
  }

  private addThread(tid: number): Track {
    const { pid } = this.event;
    const { process, threads } = this.pid();
    const text = this.event.textOfId(tid);
    const isNumber = isWholeNumber(text);
    const track = this.own(this.unsorted.addTrack(process, isNumber ? `Thread ${text}` : text));
    // On Linux the main thread has the process's own number, which is then a large one.
    const isMain = tid === pid && pid > 1024;
    track.order = isMain ? -Number.MAX_VALUE : isNumber ? Number(text) >>> 0 : Number.MAX_VALUE;
    threads.set(tid, track);
    return track;
  }

  private own(track: Track): Track {
    track.nestsByTime = track.kind !== 'counters';
    this.tracks.push(track);
    return track;
  }
}
