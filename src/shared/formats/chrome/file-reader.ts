import { NONE, type RegionIndex } from '../../trace/definitions';
import type { KernelPattern } from '../../trace/kernel-patterns';
import { doublesIn, viewOf } from '../bytes/batches';
import { CLOSE_OBJECT, skipValue } from '../bytes/json';
import type { Batch } from '../format';
import type { DeviceLinks } from '../gpu/device-links';
import type { ProcessGroups } from '../gpu/process-groups';
import { FlowPart, type Flows } from '../sorting/flows';
import type { RankFile } from '../sorting/rank-files';
import { Flag, isTime, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import { Arguments } from './arguments';
import { FileClock } from './clock';
import { TraceEvent } from './event';
import { loadEvent, POSITION, ROW_WORDS } from './event-rows';
import { LinkedEvents } from './linked-events';
import { Meanings } from './meanings';
import { addMemorySample } from './memory-samples';
import { PipelineTimeline } from './pipeline-timeline';
import { categoryNamed } from './pytorch';
import { PyTorchEvents } from './pytorch-events';
import { type Pid, Rows } from './rows';
import type { Findings } from './scan';

/** What the files of one run share. */
export interface Run {
  unsorted: UnsortedTrace;
  flows: Flows;
  groups: ProcessGroups;
  links: DeviceLinks;
  kernelPatterns?: KernelPattern[];
  keepsArguments: boolean;
}

const code = (letter: string) => letter.charCodeAt(0);
const [COMPLETE, BEGIN, END, METADATA, GLOBAL, FLOW_START, FLOW_STEP, FLOW_END, ASYNC_BEGIN] = [...'XBEMgstfb'].map(
  code,
);
const MOST_MARKERS = 10_000;

/** Reads the events of one JSON file into an unsorted trace. */
export class FileReader implements RankFile {
  private readonly event = new TraceEvent();
  readonly clock = new FileClock();
  readonly rows: Rows;
  readonly pipeline: PipelineTimeline;
  /** What the PyTorch profiler says of the file, if it wrote it. */
  rank: number | null = null;
  jobSize = 0;
  private baseNanoseconds = 0n;
  hasArguments = false;
  first = Infinity;
  last = -Infinity;
  private readonly linkedEvents: LinkedEvents;
  private readonly arguments: Arguments;
  private readonly pytorchEvents: PyTorchEvents;
  private readonly meanings: Meanings;

  constructor(
    private readonly run: Run,
    readonly name: string,
  ) {
    this.rows = new Rows(run.unsorted, this.event);
    this.linkedEvents = new LinkedEvents(run, this.event, this.rows);
    this.pytorchEvents = new PyTorchEvents(run, this.event, this.rows);
    this.pipeline = new PipelineTimeline(run, this.event, this.rows);
    this.meanings = new Meanings(run, this.event, this.pipeline);
    this.arguments = new Arguments(run.unsorted, this.event);
  }

  get tracks(): Track[] {
    return this.rows.tracks;
  }

  get isPyTorch(): boolean {
    return this.meanings.isPyTorch;
  }

  get names(): string[] {
    return this.event.names.texts;
  }

  /** The pids of the processes that the PyTorch profiler recorded. */
  get hosts(): Pid[] {
    return this.pytorchEvents.hosts;
  }

  get origin(): bigint | null {
    const { origin } = this.clock;
    return Number.isFinite(origin) ? BigInt(origin) * 1000n + this.baseNanoseconds : null;
  }

  read({ bytes, rows, note }: Batch<Findings>): void {
    const { event } = this;
    const { unsorted } = this.run;
    for (const name of note.names) event.names.texts.push(name);
    for (const [key, value] of note.properties) this.property(key, value);
    for (const [kind, position] of note.defects) unsorted.defect(kind, `byte ${position} of ${this.name}`);
    event.window = { bytes, view: viewOf(bytes) };
    const doubles = doublesIn(rows);
    this.clock.lookAhead(doubles);
    for (let row = 0; row < rows.length; row += ROW_WORDS) {
      loadEvent(event, rows, doubles, row);
      if (!this.add()) unsorted.defect('damagedRecord', `byte ${note.offset + rows[row + POSITION]} of ${this.name}`);
    }
  }

  private property(key: string, value: string): void {
    if (['schemaVersion', 'distributedInfo', 'deviceProperties'].includes(key)) this.meanings.isPyTorch = true;
    const rank = key === 'distributedInfo' ? /"rank"\s*:\s*(\d+)/.exec(value) : null;
    if (rank) this.rank = Number(rank[1]);
    if (key === 'distributedInfo') this.jobSize = Number(/"world_size"\s*:\s*(\d+)/.exec(value)?.[1] ?? 0);
    if (key === 'baseTimeNanoseconds') this.baseNanoseconds = BigInt(/^"?(\d{1,19})/.exec(value)?.[1] ?? 0);
  }

  /** False if the event is damaged. */
  private add(): boolean {
    const { event } = this;
    const { phase } = event;
    const { unsorted } = this.run;
    if (phase === METADATA) this.rows.addMetadata(event.text(event.name));
    else if (this.clock.lacksTime(event, phase === BEGIN || phase === ASYNC_BEGIN))
      unsorted.defect('eventWithoutTime', `${event.text(event.name)} in ${this.name}`);
    else {
      const time = this.clock.startOf(event);
      if (!isTime(time)) return false;
      if (time < this.first) this.first = time;
      if (time > this.last) this.last = time;
      if (phase === COMPLETE) {
        // Chrome leaves out the duration of a slice that is still open when the recording stops.
        const isOpen = Number.isNaN(event.duration.whole) || event.duration.whole === -1;
        const end = isOpen ? time : this.clock.endOf(event);
        if (!(end >= time && isTime(end))) return false;
        if (end > this.last) this.last = end;
        this.addCall(Kind.slice, time, end, isOpen ? Flag.unfinished : 0);
      } else if (phase === BEGIN) this.addCall(Kind.enter, time, 0, 0);
      else if (phase === END) {
        const region = this.regionOfEnd();
        unsorted.spool.add(this.rows.thread(), time, Kind.leave, 0, region, 0, 0, 0);
        this.addArguments(this.rows.thread(), time, region);
      } else if (phase === FLOW_START) this.addFlow(FlowPart.start, time);
      else if (phase === FLOW_STEP) this.addFlow(FlowPart.step, time);
      else if (phase === FLOW_END) this.addFlow(FlowPart.end, time);
      else this.addRare(String.fromCharCode(phase), time);
    }
    unsorted.events++;
    return true;
  }

  finish(): void {
    this.pytorchEvents.finish();
    this.run.unsorted.defect('unbalancedLeave', `async events in ${this.name}`, this.linkedEvents.finish(this.last));
  }

  private addCall(kind: number, time: number, end: number, flags: number): void {
    const { event, run } = this;
    const { region, pytorch, isOperation } = this.meanings.ofEvent();
    let track = pytorch ? this.pytorchEvents.trackOf(pytorch) : this.rows.thread();
    if (isOperation && kind === Kind.slice) track = this.pipeline.add(event.text(event.name), time, end);
    if (pytorch?.category === 'span' && kind === Kind.slice) {
      // The profiler's own span is no work of the program's.
      run.unsorted.markers.push({ track, time, duration: end - time, text: event.text(event.name) });
      return;
    }
    run.unsorted.spool.add(track, time, kind, 0, region, 0, flags, end);
    if (pytorch && kind === Kind.slice) this.pytorchEvents.add(pytorch, region, track, time, end);
    this.addArguments(track, time, region);
    if (event.bindIdAt !== NONE) this.linkedEvents.addBoundFlow(track, time);
  }

  private addArguments(track: Track, time: number, region: RegionIndex): void {
    const { argumentsAt, window } = this.event;
    if (argumentsAt === NONE) return;
    if (this.run.keepsArguments || this.rows.hasXlaPlanes) this.arguments.addAttributes(track, time, region);
    else this.hasArguments ||= window.bytes[argumentsAt + 1] !== CLOSE_OBJECT;
  }

  private addRare(phase: string, time: number): void {
    const { event, rows } = this;
    const { unsorted } = this.run;
    if ('iIR'.includes(phase)) {
      if (event.instantScope === GLOBAL && unsorted.markers.length < MOST_MARKERS)
        unsorted.markers.push({ track: rows.thread(), time, duration: 0, text: event.text(event.name) });
      else if (this.isPyTorch && event.text(event.name) === '[memory]') addMemorySample(unsorted, event, rows, time);
      else this.addCall(Kind.slice, time, time, 0);
    } else if (phase === 'C') {
      const { bytes, view } = event.window;
      const id = event.idAt === NONE ? '' : ` ${event.textAt(event.idAt, skipValue(bytes, view, event.idAt))}`;
      this.arguments.addSamples(rows.ofProcess('Counters', 'counters'), time, event.text(event.name) + id);
    } else if ('bneSTpF'.includes(phase))
      this.linkedEvents.addAsync(
        phase,
        time,
        'eF'.includes(phase) ? this.regionOfEnd() : this.meanings.ofEvent().region,
      );
  }

  private addFlow(part: number, time: number): void {
    const { event } = this;
    const category = this.isPyTorch ? categoryNamed(event.text(event.category)) : 'other';
    // A backward operator does not wait for its forward one.
    if (category === 'gradientFlow' || (category === 'launchFlow' && this.pytorchEvents.hasCorrelations)) return;
    this.linkedEvents.addFlow(part, time);
  }

  private regionOfEnd(): RegionIndex {
    return this.event.text(this.event.name) === '' ? NONE : this.meanings.ofEvent().region;
  }
}
