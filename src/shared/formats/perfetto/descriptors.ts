import { NONE } from '../../trace/definitions';
import { idOf, type Wire } from '../bytes/wire';
import { type Track, UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';

const counterUnits = ['', 'ns', '', 'bytes'];
const CACHE_SLOTS = 1024;
const MOST_ANCESTORS = 100;

/** What the trace says of one track. A descriptor may come late, and again. */
export class Descriptor {
  name = '';
  parent: Descriptor | null = null;
  pid: number | null = null;
  tid: number | null = null;
  /** The one that it describes, or that had its pid when it came. */
  process: UnsortedProcess | null = null;
  order = 0;
  isCounter = false;
  unit = '';
  multiplier = 1;
  isIncremental = false;
  counter = NONE;

  constructor(
    /** The halves of its uuid. */
    readonly high: number,
    readonly low: number,
    readonly track: Track,
  ) {}
}

export class Descriptors {
  private readonly byUuid = new Map<number, Descriptor>();
  private readonly recent: (Descriptor | null)[] = Array(CACHE_SLOTS).fill(null);
  private readonly asyncLanes = new Map<Track, Track>();
  /** By pid: the process that had it last. */
  private readonly processes = new Map<number, UnsortedProcess>();
  private readonly described = new Set<UnsortedProcess>();

  constructor(private readonly unsorted: UnsortedTrace) {}

  withUuid(high: number, low: number): Descriptor {
    const slot = Math.imul(low, 0x9e3779b1) >>> 22;
    const recent = this.recent[slot];
    if (recent !== null && recent.low === low && recent.high === high) return recent;
    const uuid = idOf(high, low);
    const descriptor =
      this.byUuid.get(uuid) ?? new Descriptor(high, low, this.unsorted.addTrack(new UnsortedProcess(''), ''));
    this.byUuid.set(uuid, descriptor);
    this.recent[slot] = descriptor;
    return descriptor;
  }

  asyncLaneOf(track: Track): Track {
    const lane =
      this.asyncLanes.get(track) ?? Object.assign(this.unsorted.addLane(track, 'Async'), { nestsByTime: true });
    this.asyncLanes.set(track, lane);
    return lane;
  }

  /** Reads a TrackDescriptor. */
  read(wire: Wire, end: number): void {
    const from = wire.at;
    let [high, low] = [0, 0];
    for (let field = wire.next(end); field; field = wire.next(end))
      if (field === 1) [high, low] = [wire.high, wire.low];
    if (wire.isDamaged) return;
    const descriptor = this.withUuid(high, low);
    wire.at = from;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 2 || field === 10 || field === 13) descriptor.name = wire.text;
      else if (field === 5) descriptor.parent = this.withUuid(wire.high, wire.low);
      else if (field === 12) descriptor.order = wire.low;
      else if (field === 3 || field === 4) this.readOwner(wire, wire.open(), descriptor, field === 4);
      else if (field === 8) readCounter(wire, wire.open(), descriptor);
    }
  }

  get tracks(): Track[] {
    return [...Array.from(this.byUuid.values(), ({ track }) => track), ...this.asyncLanes.values()];
  }

  /** A track belongs to the process that it lies under. One that lies under none is a rank of its own. */
  finish(): void {
    const descriptors = [...this.byUuid.values()];
    const hasThreads = new Set(
      descriptors.filter(({ tid, track }) => tid !== null && track.count > 0).map((thread) => this.processOf(thread)),
    );
    for (const descriptor of descriptors) {
      const { track, tid, isCounter, counter, unit } = descriptor;
      let owner = descriptor;
      for (let level = 0; owner.pid === null && owner.parent && level < MOST_ANCESTORS; level++) owner = owner.parent;
      const { pid } = owner;
      track.name = descriptor.name || (tid === null ? 'Events' : `Thread ${tid}`);
      track.order = tid === null ? descriptor.order : tid === pid ? -1 : tid;
      if (pid === null)
        track.process = Object.assign(owner.track.process, { name: owner.name || 'Events', order: Number.MAX_VALUE });
      else track.process = this.processOf(owner);
      if (counter !== NONE) Object.assign(this.unsorted.definitions.counters[counter], { name: track.name, unit });
      if (isCounter) track.kind = 'counters';
      else if (tid === null && pid !== null && hasThreads.has(track.process)) track.kind = 'lane';
      if (track.kind === 'lane' && owner.tid !== null) track.under = owner.track;
    }
  }

  /** Reads a ProcessDescriptor or a ThreadDescriptor. */
  private readOwner(wire: Wire, end: number, descriptor: Descriptor, isThread: boolean): void {
    let name = '';
    descriptor.pid ??= 0;
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field === 1) descriptor.pid = wire.low;
      else if (isThread && field === 2) descriptor.tid = wire.low;
      else if (field === (isThread ? 5 : 6)) name = wire.text;
    }
    descriptor.process ??= this.processWith(descriptor.pid, !isThread);
    if (name && isThread) descriptor.name = name;
    else if (name) descriptor.process.name = name;
  }

  /** In files of several nodes that were joined, a pid may come again. Its process then has a track of its own. */
  private processWith(pid: number, isDescribed: boolean): UnsortedProcess {
    const known = this.processes.get(pid);
    const isSame = known && !(isDescribed && this.described.has(known));
    const process = isSame ? known : new UnsortedProcess(`Process ${pid}`, pid);
    this.processes.set(pid, process);
    if (isDescribed) this.described.add(process);
    return process;
  }

  /** Of a descriptor with a pid. A thread may name its process as its parent. */
  private processOf({ pid, tid, parent, process }: Descriptor): UnsortedProcess {
    return (tid !== null && parent?.pid === pid && parent.tid === null ? parent.process : process) as UnsortedProcess;
  }
}

function readCounter(wire: Wire, end: number, descriptor: Descriptor): void {
  descriptor.isCounter = true;
  for (let field = wire.next(end); field; field = wire.next(end)) {
    if (field === 3) descriptor.unit = counterUnits[wire.low] ?? '';
    else if (field === 6) descriptor.unit = wire.text;
    else if (field === 4) descriptor.multiplier = wire.integer || 1;
    else if (field === 5) descriptor.isIncremental = wire.low !== 0;
  }
}
