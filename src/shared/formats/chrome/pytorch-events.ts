import { grouped } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { type Communicating, operationIn } from '../../trace/kernel-patterns';
import type { DeviceLinks } from '../gpu/device-links';
import type { Part, ProcessGroups } from '../gpu/process-groups';
import { numberStep } from '../gpu/steps';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';
import type { PyTorchMeaning } from './pytorch';
import type { Pid, Rows } from './rows';

const elementBytes: [RegExp, number][] = [
  [/ComplexDouble/, 16],
  [/Double|Long|ComplexFloat|Int64/, 8],
  [/Half|BFloat16|Short|Int16/, 2],
  [/Byte|Char|Bool|Float8/, 1],
];

/** The operators that post Gloo's sends and receives. With `record_shapes`, their inputs hold the peer and the tag. */
const POSTS_MESSAGE = /^c10d::(send|recv_)$/;

/** Reads what the PyTorch profiler says of a slice beyond its name and its times. */
export class PyTorchEvents {
  /** Once the file has shown one, its launch flows only repeat what the correlation ids say. */
  hasCorrelations = false;
  /** The threads that run operators, and those that call the device's runtime. */
  private readonly operating = new Set<Track>();
  private readonly calling = new Set<Track>();
  private readonly glooMessages: Part[] = [];
  private readonly posts: { track: Track; start: number; peer: number; tag: number }[] = [];

  constructor(
    private readonly run: { unsorted: UnsortedTrace; groups: ProcessGroups; links: DeviceLinks },
    private readonly event: TraceEvent,
    private readonly rows: Rows,
  ) {}

  /** The pids that run operators. If none were recorded, those that call the device's runtime. */
  get hosts(): Pid[] {
    const threads = this.operating.size > 0 ? this.operating : this.calling;
    return this.rows.pids.filter((pid) => [...pid.threads.values()].some((thread) => threads.has(thread)));
  }

  /** Where the event's slice goes. */
  trackOf({ category }: PyTorchMeaning): Track {
    const { event, rows } = this;
    if (category === 'overhead') return rows.ofProcess('Profiler overhead', 'lane');
    const track = rows.thread();
    if (category === 'operator') this.operating.add(track);
    else if (category === 'runtimeCall') this.calling.add(track);
    const describesStream = category === 'deviceAnnotation' || category === 'syncRecord';
    if (describesStream || category === 'kernel' || category === 'transfer') track.kind = 'stream';
    // In a container the main thread's number is small, so only its operators show that it is the program's.
    else if (category === 'operator' && event.tid === event.pid) track.order = -Number.MAX_VALUE;
    return describesStream ? rows.annotationsOf(track) : track;
  }

  add(meaning: PyTorchMeaning, region: RegionIndex, track: Track, start: number, end: number): void {
    const { category, name, step, communication, isCorrelated } = meaning;
    if (isCorrelated) this.addCorrelation(category === 'runtimeCall', track, start);
    if (communication) this.addCommunication(communication, track, start, end);
    else if (category === 'syncRecord') this.addSync();
    else if (category === 'operator' && name.startsWith('c10d::')) this.addPost(name, track, start);
    else if (step !== undefined && step >= 0 && track.kind === 'thread')
      numberStep(this.run.unsorted, track, region, step, start);
  }

  /** Gives each of Gloo's messages the peer of the operator that began last before it. */
  finish(): void {
    this.posts.sort((one, other) => one.start - other.start);
    for (const [track, posts] of grouped(this.posts, ({ track }) => track)) {
      const starts = posts.map(({ start }) => start);
      for (const message of this.glooMessages.filter((message) => message.track === track)) {
        const post = posts[firstAbove(starts, message.start) - 1];
        if (post) Object.assign(message, { peer: post.peer, tag: post.tag });
      }
    }
  }

  private addCorrelation(isCall: boolean, track: Track, start: number): void {
    const correlation = this.event.numberNamed('correlation');
    if (Number.isNaN(correlation)) return;
    this.hasCorrelations = true;
    if (isCall) this.run.links.addCall(track, start, correlation);
    else this.run.links.addActivity(track, start, correlation);
  }

  private addCommunication({ library, operation }: Communicating, track: Track, start: number, end: number): void {
    const values = this.event.argumentsByName();
    const recorded = operationIn(values.get('Collective name') ?? '');
    const size = elementBytes.find(([type]) => type.test(values.get('dtype') ?? ''))?.[1] ?? 4;
    const bytes = (key: string) => Math.max(0, size * Number(values.get(key))) || 0;
    const id = values.get('Process Group Name') ?? values.get('Process Group ID');
    const peer = Number(values.get(recorded === 'send' ? 'Dst Rank' : 'Src Rank'));
    const part: Part = {
      library,
      operation: recorded === 'unknown' ? operation : recorded,
      track,
      start,
      end,
      group: id && `Process group ${id} ${values.get('Process Group Ranks') ?? ''}`.trim(),
      groupSize: Number(values.get('Group size')) || undefined,
      sent: bytes('In msg nelems'),
      received: bytes('Out msg nelems') || bytes('In msg nelems'),
      peer: peer >= 0 ? peer : undefined,
    };
    this.run.groups.add(part);
    if (library === 'Gloo' && (operation === 'send' || operation === 'receive')) this.glooMessages.push(part);
  }

  private addPost(name: string, track: Track, start: number): void {
    if (!POSTS_MESSAGE.test(name)) return;
    const inputs = this.event.argumentsByName().get('Concrete Inputs') ?? '';
    const [, peer, tag] = /^\[\s*(?:"[^"]*"\s*,\s*){2}"(\d+)"\s*,\s*"(\d+)"/.exec(inputs) ?? [];
    if (peer !== undefined) this.posts.push({ track, start, peer: Number(peer), tag: Number(tag) });
  }

  /** A wait for all streams needs no record, and a wait for an unknown event is left to the analysis. */
  private addSync(): void {
    const values = this.event.argumentsByName();
    const numberOf = (key: string) => Number(values.get(key) ?? NONE);
    const kind = values.get('cuda_sync_kind');
    const awaitsEvent = kind === 'Event Sync' || kind === 'Stream Wait Event';
    const [stream, eventCall] = [numberOf('wait_on_stream'), numberOf('wait_on_cuda_event_record_corr_id')];
    if (awaitsEvent ? !(stream >= 0 && eventCall >= 0) : kind !== 'Stream Sync') return;
    const own = this.rows.thread();
    this.run.links.addSync({
      call: numberOf('correlation'),
      waiting: kind === 'Stream Wait Event' ? own : null,
      awaited: awaitsEvent ? this.rows.threadNumbered(stream) : own,
      eventCall: awaitsEvent ? eventCall : undefined,
    });
  }
}
