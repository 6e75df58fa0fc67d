import type { Communication } from '../analysis/matching/communication';
import type { Trace } from '../index/trace';
import { firstAtLeast } from '../sorted';
import { type PathIndex, ROOT } from '../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../trace/definitions';
import type { EventSink, EventSource } from '../trace/event-sink';
import { isRuntime } from '../trace/regions';
import { isEnter } from '../trace/steps';
import { RecordKind, type Rows } from '../trace/tables';
import { type Agenda, agendaOf, Item } from './agenda';
import type { Excerpt } from './excerpt';
import { keepsTasks, playItem } from './play-item';

/** Turns one location of an index back into events. */
class Player {
  private readonly agenda: Agenda;
  private readonly samples: Rows<'samples'>;
  private readonly attributes: Rows<'attributes'>;
  private readonly taskSwitches = new Set<Ticks>();
  private nextItem = 0;
  private nextSample: number;
  private nextAttribute: number;
  private path: PathIndex = ROOT;
  private readonly enterTimes: Ticks[] = [];
  /** Whether the sink has been given the calls that are open at the start of the range. */
  private hasBegun = false;

  constructor(
    private readonly trace: Trace,
    private readonly communication: Communication,
    private readonly excerpt: Excerpt,
    private readonly location: LocationIndex,
    private readonly sink: EventSink,
  ) {
    const { from, to } = excerpt.range;
    const { processes, locations } = trace.definitions;
    this.agenda = agendaOf(communication, excerpt, location, processes[locations[location].rank]);
    this.samples = trace.read('samples', location, from, to);
    this.attributes = trace.read('attributes', location, from, to);
    this.nextSample = firstAtLeast(this.samples.time, from);
    this.nextAttribute = firstAtLeast(this.attributes.time, from);
    const { first, kind, time } = communication.records;
    for (let row = first[location]; row < first[location + 1] && keepsTasks(excerpt); row++) {
      if (kind[row] === RecordKind.taskSwitch) this.taskSwitches.add(time[row]);
    }
  }

  play(): void {
    const { from, to } = this.excerpt.range;
    const cutOff = this.timeOfUnfinishedCalls();
    for (const steps of this.trace.steps(this.location, from, to)) {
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
        if (enters) this.enterTimes[this.trace.callTree.depth[this.path]] = time;
      }
    }
    this.begin();
    this.playUpTo(to, true);
    this.playUpTo(Number.POSITIVE_INFINITY, true);
    if (cutOff !== null && cutOff >= from && cutOff <= to) this.sink.at(cutOff);
    for (let depth = this.trace.callTree.depth[this.path]; depth > 0; depth--) this.step(to, NONE);
  }

  private timeOfUnfinishedCalls(): Ticks | null {
    const { first, end } = this.trace.pagesOf(this.location, 'steps');
    if (first === end) return null;
    const { length, time, partial } = this.trace.readSteps(this.location, end - 1);
    return partial[length - 1] ? time[length - 1] : null;
  }

  private begin(): void {
    if (this.hasBegun) return;
    this.hasBegun = true;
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
    const { agenda, sink } = this;
    for (; this.nextItem < agenda.length; this.nextItem++) {
      const at = agenda.order[this.nextItem];
      if (agenda.time[at] > time || (agenda.time[at] === time && !this.belongsHere(at, beforeEnter))) break;
      this.playValues(agenda.time[at]);
      playItem(this.communication, this.excerpt, agenda.item[at], agenda.row[at], sink.at(agenda.time[at]));
      sink.events++;
    }
    this.playValues(Math.min(time, this.excerpt.range.to));
  }

  /** Among steps at one time, an event goes into the call that it was recorded in. */
  private belongsHere(at: number, beforeEnter: boolean): boolean {
    const { agenda, path } = this;
    const { depth, region } = this.trace.callTree;
    if (agenda.item[at] === Item.record && agenda.path[at] === NONE) return beforeEnter;
    if (agenda.enter[at] < this.excerpt.range.from) return true;
    const isRuntimeCall = path !== ROOT && isRuntime(this.trace.definitions.regions[region[path]]);
    if (agenda.path[at] === NONE) return isRuntimeCall && this.enterTimes[depth[path]] === agenda.enter[at];
    return agenda.path[at] === path && (!isRuntimeCall || this.enterTimes[depth[path]] === agenda.enter[at]);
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
export function playback(trace: Trace, communication: Communication, excerpt: Excerpt): EventSource {
  return (location, sink) => new Player(trace, communication, excerpt, excerpt.locations[location], sink).play();
}
