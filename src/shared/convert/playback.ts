import type { Matches } from '../analysis/matching/communication';
import { firstAtLeast } from '../base/sorted';
import type { Trace } from '../index/trace';
import { type PathIndex, ROOT } from '../trace/call-tree';
import { type LocationIndex, NONE, type Role, type Ticks } from '../trace/definitions';
import type { EventSink, EventSource } from '../trace/event-sink';
import { isRuntime } from '../trace/regions';
import { allocateSteps, isEnter } from '../trace/steps';
import { allocateTable } from '../trace/table';
import { RecordKind, type Rows, schemas } from '../trace/tables';
import { type Agenda, AgendaMaker, postQueues, QUEUES, Queue } from './agenda';
import type { Excerpt } from './excerpt';
import { itemPlayers, keepsTasks } from './play-item';

/** By queue: the calls that post one such operation each. */
const postingRoles: Role[] = ['postSend', 'postReceive', 'postCollective'];
const rolesOfOthers = new Set<Role>([...postingRoles, 'send', 'receive', 'probe', 'wait', 'test', 'collective']);

/** Even empty tables take long to allocate, where locations are many. */
const [NO_SAMPLES, NO_ATTRIBUTES] = [allocateTable(schemas.samples, 0), allocateTable(schemas.attributes, 0)];

/** One location after another uses them. */
const allocateBuffers = (communication: Matches) => ({
  steps: allocateSteps(),
  agendas: new AgendaMaker(communication),
});
type Buffers = ReturnType<typeof allocateBuffers>;

/** Is told of an edge of the range at which the location is in no call. */
type OnBareEdge = (location: LocationIndex, time: Ticks, sink: EventSink) => void;

/** Turns one location of an index back into events. */
class Player {
  private readonly agenda: Agenda;
  private readonly samples: Rows<'samples'>;
  private readonly attributes: Rows<'attributes'>;
  private readonly hasValues: boolean;
  private readonly taskSwitches = new Set<Ticks>();
  /** What was played since the last step: the row of its call, and whether there was a post. */
  private heldCall = NONE;
  private holdsPost = false;
  /** All entries before this position of the agenda's order have been played. */
  private played = 0;
  private nextSample: number;
  private nextAttribute: number;
  private path: PathIndex = ROOT;
  private readonly enterTimes: Ticks[] = [];
  /** Whether the sink has been given the calls that are open at the start of the range. */
  private hasBegun = false;

  constructor(
    private readonly trace: Trace,
    private readonly communication: Matches,
    private readonly excerpt: Excerpt,
    /** By region. */
    private readonly isRuntime: boolean[],
    private readonly location: LocationIndex,
    private readonly sink: EventSink,
    private readonly buffers: Buffers,
    private readonly onBareEdge?: OnBareEdge,
  ) {
    const { from, to } = excerpt.range;
    const { processes, locations } = trace.definitions;
    const { rank } = locations[location];
    this.agenda = buffers.agendas.agendaOf(excerpt, location, rank, processes[rank].firstLocation);
    const has = (table: 'samples' | 'attributes') => {
      const { first, end } = trace.pagesOf(location, table, from, to);
      return first < end;
    };
    this.samples = has('samples') ? trace.read('samples', location, from, to) : NO_SAMPLES;
    this.attributes = has('attributes') ? trace.read('attributes', location, from, to) : NO_ATTRIBUTES;
    this.hasValues = this.samples.length + this.attributes.length > 0;
    this.nextSample = firstAtLeast(this.samples.time, from);
    this.nextAttribute = firstAtLeast(this.attributes.time, from);
    const { first, kind, time } = communication.records;
    for (let row = first[location]; row < first[location + 1] && keepsTasks(excerpt); row++) {
      if (kind.get(row) === RecordKind.taskSwitch) this.taskSwitches.add(time.get(row));
    }
  }

  play(): void {
    const { from, to } = this.excerpt.range;
    const cutOff = this.timeOfUnfinishedCalls();
    for (const steps of this.trace.steps(this.location, from, to, this.buffers.steps)) {
      if (!this.hasBegun) this.path = steps.path[0];
      for (let row = 1; row < steps.length && steps.time[row] <= to; row++) {
        const time = steps.time[row];
        const enters = isEnter(steps, row);
        if (time >= from) {
          this.begin();
          this.playUpTo(time, enters);
          // The sink suspends and resumes tasks by itself, and finds for itself what never finished.
          const isImplied = steps.partial[row] && (this.taskSwitches.has(time) || (!enters && time === cutOff));
          if (!isImplied) this.step(time, enters ? this.trace.callTree.region[steps.path[row]] : NONE);
        }
        this.path = steps.path[row];
        this.heldCall = NONE;
        this.holdsPost = false;
        if (enters) this.enterTimes[this.trace.callTree.depth[this.path]] = time;
      }
    }
    this.begin();
    this.playUpTo(to, true);
    this.playUpTo(Number.POSITIVE_INFINITY, true);
    if (cutOff !== null && cutOff >= from && cutOff <= to) this.sink.at(cutOff);
    if (this.path === ROOT) this.onBareEdge?.(this.location, to, this.sink);
    for (let depth = this.trace.callTree.depth[this.path]; depth > 0; depth--) this.step(to, NONE);
  }

  private timeOfUnfinishedCalls(): Ticks | null {
    const { end } = this.trace.pagesOf(this.location, 'steps');
    if ((this.trace.rangeOf(this.location)?.to ?? Infinity) > this.excerpt.range.to) return null;
    const { length, time, partial } = this.trace.readSteps(this.location, end - 1, this.buffers.steps);
    return partial[length - 1] ? time[length - 1] : null;
  }

  private begin(): void {
    if (this.hasBegun) return;
    this.hasBegun = true;
    if (this.path === ROOT) this.onBareEdge?.(this.location, this.excerpt.range.from, this.sink);
    const { parent, region } = this.trace.callTree;
    const open: number[] = [];
    for (let path = this.path; path !== ROOT; path = parent[path]) open.push(region[path]);
    for (const entered of open.reverse()) this.step(this.excerpt.range.from, entered);
  }

  private step(time: Ticks, region: number): void {
    if (region === NONE) this.sink.at(time).leave();
    else this.sink.at(time).enter(region);
    this.sink.events++;
  }

  /** Plays all that comes before a step at `time`. */
  private playUpTo(time: Ticks, beforeEnter: boolean): void {
    const { entries, heads, order } = this.agenda;
    while (this.played < order.length) {
      const earliest = order[this.played];
      if (entries.time[earliest] > time) break;
      if (heads[entries.queue[earliest]] !== earliest) {
        this.played++;
        continue;
      }
      const next = entries.time[earliest] < time ? earliest : this.firstBelongingHere(time, beforeEnter);
      if (next === NONE) break;
      if (entries.queue[next] === Queue.inCalls) this.playPostsBefore(next);
      this.playEntry(next);
    }
    if (this.hasValues) this.playValues(Math.min(time, this.excerpt.range.to));
  }

  /** Of the entries at `time` that are next in their queues. */
  private firstBelongingHere(time: Ticks, beforeEnter: boolean): number {
    const { entries, heads, place } = this.agenda;
    let first = NONE;
    for (let queue = 0; queue < QUEUES; queue++) {
      const at = heads[queue];
      if (at === NONE || entries.time[at] > time || (first !== NONE && place[first] < place[at])) continue;
      if (this.belongsHere(at, beforeEnter)) first = at;
    }
    return first;
  }

  /** Messages are matched in the order of posting, so an operation never overtakes a post that found no call. */
  private playPostsBefore(at: number): void {
    const { entries, heads } = this.agenda;
    const { item, row, time } = entries;
    const queue = postQueues[item[at]];
    for (let post = heads[queue]; post !== NONE; post = heads[queue]) {
      if (time[post] > time[at] || row[post] > row[at]) return;
      this.playEntry(post);
    }
  }

  private playEntry(at: number): void {
    const { entries, heads, next } = this.agenda;
    const queue = entries.queue[at];
    heads[queue] = next[at];
    if (queue === Queue.inCalls) this.heldCall = entries.call[at];
    else if (queue !== Queue.records) this.holdsPost = true;
    if (this.hasValues) this.playValues(entries.time[at]);
    itemPlayers[entries.item[at]](this.communication, this.excerpt, entries.row[at], this.sink.at(entries.time[at]));
    this.sink.events++;
  }

  /** Among steps at one time, an event goes into the call that it was recorded in. */
  private belongsHere(at: number, beforeEnter: boolean): boolean {
    const { path } = this;
    const { entries } = this.agenda;
    const { calls } = this.communication;
    const { depth, region } = this.trace.callTree;
    const call = entries.call[at];
    const queue = entries.queue[at];
    const time = entries.time[at];
    if (queue === Queue.records && call === NONE) return beforeEnter;
    if (entries.enter[at] < this.excerpt.range.from) return true;
    if (path === ROOT || !this.isRuntime[region[path]]) return call !== NONE && calls.path.get(call) === path;
    if (this.enterTimes[depth[path]] !== entries.enter[at] || (call !== NONE && calls.path.get(call) !== path))
      return false;
    if (beforeEnter || entries.enter[at] < time) return true;
    // This call has no length, so others may have begun at the same time.
    const { role } = this.trace.definitions.regions[region[path]];
    if (call === NONE) return role === postingRoles[queue] ? !this.holdsPost : !rolesOfOthers.has(role);
    return calls.leave.get(call) === time && (this.heldCall === NONE || this.heldCall === call);
  }

  private playValues(upTo: Ticks): void {
    const { samples, attributes, sink } = this;
    for (;;) {
      const sampleTime = samples.time[this.nextSample] ?? Number.NaN;
      const attributeTime = attributes.time[this.nextAttribute] ?? Number.NaN;
      if (sampleTime <= upTo && !(attributeTime < sampleTime)) {
        sink.at(sampleTime).sample(samples.counter[this.nextSample], samples.value[this.nextSample++]);
        sink.events++;
      } else if (attributeTime <= upTo) {
        const row = this.nextAttribute++;
        sink
          .at(attributeTime)
          .attribute(attributes.name[row], attributes.value[row], attributes.isText[row] === 1, attributes.region[row]);
      } else return;
    }
  }
}

/** The events of an excerpt, by its own locations. Calls that cross an edge of its range are clipped there. */
export function playback(trace: Trace, communication: Matches, excerpt: Excerpt, onBareEdge?: OnBareEdge): EventSource {
  const runtimes = trace.definitions.regions.map(isRuntime);
  const buffers = allocateBuffers(communication);
  // One object for all locations: each copy would have a shape of its own to V8, and slow every read of it.
  const own = { ...excerpt };
  return (location, sink) => {
    const old = excerpt.locations[location];
    own.range = excerpt.rangeOf(trace.definitions.locations[old].rank);
    new Player(trace, communication, own, runtimes, old, sink, buffers, onBareEdge).play();
  };
}
