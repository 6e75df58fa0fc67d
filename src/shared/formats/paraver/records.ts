import { NONE } from '../../trace/definitions';
import { Flag, isTime, Kind } from '../sorting/records';
import type { Fault, Track, UnsortedTrace } from '../sorting/unsorted-trace';
import { Collectives } from './collectives';
import { COLLECTIVE_FIELDS, INNERMOST_LEVEL, JOIN_TYPE, OUTLINED_LEVEL, OUTLINED_TYPE, PARALLEL_TYPE } from './extrae';
import type { Header } from './header';
import { Joins } from './joins';
import { type Meanings, Use } from './meanings';
import { Phases } from './phases';
import { type Message, Streams } from './streams';
import { digitsOfWideValue, isWideValue } from './wide-values';

/** What comes first at one time, whatever the order of the lines. A call's level adds to its enter, and takes from its leave. */
const Tie = { receive: 0, leave: 1 + INNERMOST_LEVEL, state: 10, enter: 11, inside: 20 } as const;
const [STATE, EVENT, MESSAGE, OLD_COLLECTIVE] = [1, 2, 3, 4];
/** Pairs the enter and the leave of a barrier that no event type stands for. */
const CLOSING_BARRIER = -JOIN_TYPE;

/** Adds the lines of a .prv file to an unsorted trace, given their numbers. */
export class ParaverRecords {
  latest = 0;
  /** Of the lines whose numbers are being added. */
  bytes: Uint8Array = new Uint8Array(0);
  private readonly phases: Phases;
  private readonly collectives: Collectives;
  private readonly joins: Joins;
  private readonly streams: Streams;
  private readonly communicators = new Map<number, number>();
  private readonly fields = new Float64Array(COLLECTIVE_FIELDS);
  /** Paraver takes a thread for idle where it has no state. */
  private readonly idle: number;
  private messages = 0;

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly header: Header,
    private readonly meanings: Meanings,
  ) {
    this.collectives = new Collectives(unsorted);
    this.phases = new Phases(unsorted, meanings);
    this.joins = new Joins(unsorted);
    this.streams = new Streams(unsorted);
    this.idle = meanings.regionOfState(0);
  }

  /** `application:id:count:task:task…` */
  defineCommunicator([application, id, , ...tasks]: number[]): void {
    const members = tasks.flatMap((task) => this.header.trackOf(application, task, 1) ?? []);
    this.communicators.set(
      communicatorKey(application, id),
      this.unsorted.addCommunicator(`Communicator ${id}`, members),
    );
  }

  add(numbers: Float64Array, at: number, count: number): Fault {
    const kind = numbers[at];
    if (count < 8 || !isTime(numbers[at + 5])) return 'damagedRecord';
    const track = this.header.trackOf(numbers[at + 2], numbers[at + 3], numbers[at + 4]);
    if (!track) return 'undefinedReference';
    if (kind === EVENT && count % 2 === 0) this.addEvents(track, numbers, at, count);
    else if (kind === MESSAGE && count === 15) return this.addMessage(track, numbers, at);
    else if (kind === STATE && count === 8 && numbers[at + 6] >= numbers[at + 5] && isTime(numbers[at + 6])) {
      const region = this.meanings.regionOfState(numbers[at + 7]);
      if (numbers[at + 6] > numbers[at + 5])
        this.unsorted.spool.add(
          track,
          numbers[at + 5],
          Kind.state,
          Tie.state,
          region,
          this.idle,
          Flag.overridesCalls,
          numbers[at + 6],
        );
      if (numbers[at + 6] > this.latest) this.latest = numbers[at + 6];
    } else if (kind !== OLD_COLLECTIVE) return 'damagedRecord';
    return null;
  }

  finish(): void {
    this.phases.finish(this.latest);
    this.collectives.finish(Tie.inside);
    const { meanings } = this;
    const { spool } = this.unsorted;
    this.joins.forEachIdleThread((track, from, to) => {
      const barrier = meanings.ofValue(meanings.ofType(JOIN_TYPE), 1);
      spool.add(track, from, Kind.enter, Tie.enter, barrier, CLOSING_BARRIER, 0, 0);
      spool.add(track, to, Kind.leave, Tie.leave - OUTLINED_LEVEL, NONE, CLOSING_BARRIER, 0, 0);
    });
    this.streams.finish(Tie.inside, (message) => this.writeMessage(message));
  }

  private addEvents(track: Track, numbers: Float64Array, at: number, count: number): void {
    const { meanings, fields } = this;
    const { spool } = this.unsorted;
    const time = numbers[at + 5];
    if (time > this.latest) this.latest = time;
    let operation = NONE;
    fields[0] = fields[1] = fields[2] = 0;
    fields[3] = NONE;
    for (let pair = at + 6; pair < at + count; pair += 2) {
      const meaning = meanings.ofType(numbers[pair]);
      const { use, index, level, type } = meaning;
      let value = numbers[pair + 1];
      if (isWideValue(value)) value = meanings.ofDigits(meaning, digitsOfWideValue(value, this.bytes));
      if (use === Use.phase) this.phases.add(track, time, meaning, value);
      if (type === PARALLEL_TYPE || type === OUTLINED_TYPE) this.joins.add(track, time, type, value);
      if (use === Use.increment) spool.add(track, time, Kind.increment, Tie.inside, index, 0, 0, value);
      else if (use === Use.sample) spool.add(track, time, Kind.sample, Tie.inside, index, 0, 0, value);
      else if (use === Use.label || use === Use.phase)
        spool.add(track, time, Kind.attribute, Tie.inside, index, 1, 0, meanings.ofValue(meaning, value));
      else if (use === Use.collectiveField) fields[index] = value;
      else if (use !== Use.call) continue;
      else if (value === 0) spool.add(track, time, Kind.leave, Tie.leave - level, NONE, type, 0, 0);
      else {
        const region = meanings.ofValue(meaning, value);
        spool.add(track, time, Kind.enter, Tie.enter + level, region, type, meaning.nests ? 0 : Flag.replaces, 0);
        if (meaning.isOfGpu) this.streams.addCall(track, region);
        if (operation === NONE) operation = meanings.operations.get(region);
      }
    }
    if (operation === NONE) return;
    const communicator = this.communicators.get(communicatorKey(numbers[at + 2], fields[3])) ?? NONE;
    this.collectives.add(
      track,
      time,
      operation,
      communicator,
      Math.max(0, fields[0]),
      Math.max(0, fields[1]),
      fields[2] === 1,
    );
  }

  /** A message runs from when the program asked to send it until it has arrived. */
  private addMessage(sender: Track, numbers: Float64Array, at: number): Fault {
    const receiver = this.header.trackOf(numbers[at + 8], numbers[at + 9], numbers[at + 10]);
    const [posted, arrived, bytes, tag] = [numbers[at + 11], numbers[at + 12], numbers[at + 13], numbers[at + 14]];
    if (!receiver) return 'undefinedReference';
    if (!isTime(posted) || !isTime(arrived) || !(bytes < Infinity)) return 'damagedRecord';
    const message = { sender, sent: numbers[at + 5], receiver, posted, arrived, tag, bytes };
    if (sender !== receiver && sender.process === receiver.process) this.streams.addInnerMessage(message);
    else this.writeMessage(message);
    return null;
  }

  private writeMessage({ sender, sent, receiver, posted, arrived, tag, bytes }: Message): void {
    const { spool } = this.unsorted;
    const request = posted < arrived ? this.messages++ : NONE;
    spool.add(sender, sent, Kind.send, Tie.inside, receiver.id, tag, 0, Math.max(0, bytes));
    if (request !== NONE) spool.add(receiver, posted, Kind.postReceive, Tie.inside, 0, 0, 0, request);
    spool.add(receiver, arrived, Kind.receive, Tie.receive, sender.id, tag, 0, request);
  }
}

const communicatorKey = (application: number, id: number) => id * 4096 + application;
