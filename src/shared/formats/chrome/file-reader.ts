import { NONE, type RegionIndex } from '../../trace/definitions';
import type { KernelPattern } from '../../trace/kernel-patterns';
import { doublesIn, viewOf } from '../bytes/batches';
import { CLOSE_OBJECT, OPEN_OBJECT, QUOTE, skipValue } from '../bytes/json';
import { hashBytes, type NameId } from '../bytes/names';
import type { Batch } from '../format';
import type { DeviceLinks } from '../gpu/device-links';
import type { ProcessGroups } from '../gpu/process-groups';
import { AsyncSlices } from '../sorting/async-slices';
import { FlowPart, type Flows } from '../sorting/flows';
import type { RankFile } from '../sorting/rank-files';
import { Flag, isTime, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import { Arguments } from './arguments';
import { FileClock } from './clock';
import { TraceEvent } from './event';
import { loadEvent, POSITION, ROW_WORDS } from './event-rows';
import { kindOfOperation, PipelineTimeline } from './pipeline-timeline';
import { categoryNamed, isOnlyPyTorchs, meaningOf, type PyTorchMeaning } from './pytorch';
import { PyTorchEvents } from './pytorch-events';
import { Rows } from './rows';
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

/** What a name means in a category. */
interface Meaning {
  categoryName: NameId;
  region: RegionIndex;
  /** Null in other files than the PyTorch profiler's. */
  pytorch: PyTorchMeaning | null;
  /** Whether it is an operation of a `PipelineTimeline`. */
  isOperation: boolean;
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
  isPyTorch = false;
  rank: number | null = null;
  jobSize = 0;
  private baseNanoseconds = 0n;
  hasArguments = false;
  first = Infinity;
  last = -Infinity;
  /** Of the flow that is being read. */
  private tag = NONE;
  private bytes = 0;
  private readonly seeds: number[] = [];
  private readonly asyncSlices: AsyncSlices;
  private readonly arguments: Arguments;
  private readonly pytorchEvents: PyTorchEvents;
  /** By name plus one: the meaning that it had last. */
  private readonly meanings: (Meaning | undefined)[] = [];

  constructor(
    private readonly run: Run,
    readonly name: string,
  ) {
    this.rows = new Rows(run.unsorted, this.event);
    this.asyncSlices = new AsyncSlices(run.unsorted);
    this.pytorchEvents = new PyTorchEvents(run, this.event, this.rows);
    this.pipeline = new PipelineTimeline(run, this.event, this.rows);
    this.arguments = new Arguments(run.unsorted, this.event);
  }

  get tracks(): Track[] {
    return this.rows.tracks;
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
    if (['schemaVersion', 'distributedInfo', 'deviceProperties'].includes(key)) this.isPyTorch = true;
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
    if (phase === METADATA) this.rows.addMetadata(this.text(event.name));
    else if (this.clock.lacksTime(event, phase === BEGIN || phase === ASYNC_BEGIN))
      unsorted.defect('eventWithoutTime', `${this.text(event.name)} in ${this.name}`);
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
    this.run.unsorted.defect('unbalancedLeave', `async events in ${this.name}`, this.asyncSlices.finish(this.last));
  }

  private addCall(kind: number, time: number, end: number, flags: number): void {
    const { event, run } = this;
    const { region, pytorch, isOperation } = this.meaning();
    let track = pytorch ? this.pytorchEvents.trackOf(pytorch) : this.rows.thread();
    if (isOperation && kind === Kind.slice) track = this.pipeline.add(this.text(event.name), time, end);
    if (pytorch?.category === 'span' && kind === Kind.slice) {
      // The profiler's own span is no work of the program's.
      run.unsorted.markers.push({ track, time, duration: end - time, text: this.text(event.name) });
      return;
    }
    run.unsorted.spool.add(track, time, kind, 0, region, 0, flags, end);
    if (pytorch && kind === Kind.slice) this.pytorchEvents.add(pytorch, region, track, time, end);
    this.addArguments(track, time, region);
    if (event.bindIdAt === NONE) return;
    const key = this.hashOf(event.bindIdAt, 0);
    if (event.flowsIn) run.flows.add(track, time, 0, key, event.flowsOut ? FlowPart.step : FlowPart.target);
    else if (event.flowsOut) run.flows.add(track, time, 0, key, FlowPart.source);
  }

  private addArguments(track: Track, time: number, region: RegionIndex): void {
    const { argumentsAt, window } = this.event;
    if (argumentsAt === NONE) return;
    if (this.run.keepsArguments) this.arguments.addAttributes(track, time, region);
    else this.hasArguments ||= window.bytes[argumentsAt + 1] !== CLOSE_OBJECT;
  }

  private addRare(phase: string, time: number): void {
    const { event, rows } = this;
    const { unsorted } = this.run;
    if ('iIR'.includes(phase)) {
      if (event.instantScope === GLOBAL && unsorted.markers.length < MOST_MARKERS)
        unsorted.markers.push({ track: rows.thread(), time, duration: 0, text: this.text(event.name) });
      else this.addCall(Kind.slice, time, time, 0);
    } else if (phase === 'C') {
      const { bytes, view } = event.window;
      const id = event.idAt === NONE ? '' : ` ${event.textAt(event.idAt, skipValue(bytes, view, event.idAt))}`;
      this.arguments.addSamples(rows.ofProcess('Counters', 'counters'), time, this.text(event.name) + id);
    } else if ('bneSTpF'.includes(phase)) {
      const track = rows.ofProcess('Async', 'lane');
      // The old kind is joined by name too. An `id2` that is not global counts only in its process.
      const isLocal =
        event.window.bytes[event.idAt] === OPEN_OBJECT && event.textAt(event.idAt, event.idAt + 16).includes('local');
      const seed = this.hashOf(event.scopeAt, event.category * 65599 + ('SF'.includes(phase) ? event.name : NONE));
      const key = this.hashOf(event.idAt, seed + (isLocal ? track.id + 1 : 0));
      if ('eF'.includes(phase)) this.asyncSlices.end(track, time, key, this.regionOfEnd());
      else if ('bS'.includes(phase)) this.asyncSlices.begin(track, time, key, this.meaning().region);
      else unsorted.spool.add(track, time, Kind.slice, 0, this.meaning().region, 0, 0, time);
    }
  }

  private addFlow(part: number, time: number): void {
    const { event } = this;
    const category = this.isPyTorch ? categoryNamed(this.text(event.category)) : 'other';
    // A backward operator does not wait for its forward one.
    if (category === 'gradientFlow' || (category === 'launchFlow' && this.pytorchEvents.hasCorrelations)) return;
    const key = this.hashOf(event.idAt, this.seedOf(event.category) * 65599 + this.seedOf(event.name));
    const flags = part === FlowPart.end && !event.bindsToEnclosing ? Flag.atNextSlice : 0;
    this.tag = NONE;
    this.bytes = 0;
    event.forEachArgument(this.readFlowArgument);
    this.run.flows.add(this.rows.thread(), time, 0, key, part, flags, this.tag, this.bytes);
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
    this.seeds[name + 1] ??= [...this.text(name)].reduce((seed, letter) => (Math.imul(seed, 31) + code(letter)) | 0, 0);
    return this.seeds[name + 1];
  }

  private text(name: NameId): string {
    return name === NONE ? '' : this.event.names.texts[name];
  }

  private regionOfEnd(): RegionIndex {
    return this.text(this.event.name) === '' ? NONE : this.meaning().region;
  }

  private meaning(): Meaning {
    const known = this.meanings[this.event.name + 1];
    return known !== undefined && known.categoryName === this.event.category ? known : this.learnMeaning();
  }

  private learnMeaning(): Meaning {
    const { name, category: categoryName } = this.event;
    this.isPyTorch ||= isOnlyPyTorchs(this.text(categoryName));
    const text = this.text(name).trim();
    const category = categoryNamed(this.text(categoryName));
    const isKnown = this.isPyTorch || text.startsWith('gloo:');
    const pytorch = isKnown ? meaningOf(text, category, this.run.kernelPatterns) : null;
    // A program may be called "mpi_allreduce", and only its category tells it from that function.
    const isProgram = text.startsWith('mpi_') && this.text(categoryName) === 'user';
    const kind = text === this.text(categoryName) ? kindOfOperation(text) : undefined;
    const operation = kind && this.pipeline.holdsOperation ? kind : undefined;
    const region = this.run.unsorted.region(
      pytorch?.name ?? text,
      isProgram ? { paradigm: 'user', role: 'function' } : (operation ?? pytorch?.declared),
    );
    while (this.meanings.length <= name + 1) this.meanings.push(undefined);
    const meaning = { categoryName, region, pytorch, isOperation: operation !== undefined };
    this.meanings[name + 1] = meaning;
    return meaning;
  }
}
