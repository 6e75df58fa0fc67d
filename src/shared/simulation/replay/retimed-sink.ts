import type { Region, Ticks } from '../../trace/definitions';
import type { EventSink, OperationSink } from '../../trace/event-sink';
import type { Table } from '../../trace/table';
import { RecordKind } from '../../trace/tables';

/** Measured times against replayed ones, both rising. With `endsStop`, the location waited since the knot before. */
export const knotSchema = { measured: 'f64', replayed: 'f64', endsStop: 'u8' } as const;

/**
 * Passes a location's events on at their replayed times. A send moves to the start of its call, from where the
 * replay counts its transfer, and a completion to the end of its stop, so no message runs backwards.
 */
export class RetimedSink implements EventSink {
  readonly operations: OperationSink;
  /** The first knot that is not before `measured`. */
  private knot = 1;
  private measured = -Infinity;
  private replayed = -Infinity;
  private hasCompleted = false;
  private isInMpi = false;

  constructor(
    private readonly sink: EventSink,
    private readonly knots: Table<typeof knotSchema>,
    private readonly regions: Region[],
  ) {
    const { operations } = sink;
    const after =
      <Parameters extends unknown[]>(move: () => unknown, pass: (...parameters: Parameters) => void) =>
      (...parameters: Parameters) => {
        move();
        pass.apply(operations, parameters);
      };
    const [post, complete] = [() => this.isInMpi || this.now(), () => this.complete()];
    this.operations = {
      send: after(post, operations.send),
      postReceive: after(post, operations.postReceive),
      postCollective: after(post, operations.postCollective),
      cancel: after(post, operations.cancel),
      completeSend: after(complete, operations.completeSend),
      receive: after(complete, operations.receive),
      collective: after(complete, operations.collective),
    };
  }

  get events(): number {
    return this.sink.events;
  }

  set events(count: number) {
    this.sink.events = count;
  }

  at(time: Ticks): this {
    this.measured = time;
    return this;
  }

  /** The sink, at the replayed time. Inside a stop, an event keeps its distance from the start. */
  private now(): EventSink {
    const { length, measured, replayed, endsStop } = this.knots;
    const time = this.measured;
    while (this.knot < length && measured[this.knot] < time) this.knot++;
    const { knot } = this;
    const since = time - measured[knot - 1];
    if (knot === length || since <= 0) this.moveTo(replayed[knot - 1] + since);
    else if (time === measured[knot]) this.moveTo(replayed[knot]);
    else if (endsStop[knot]) this.moveTo(Math.min(replayed[knot - 1] + since, replayed[knot]));
    else
      this.moveTo(
        replayed[knot - 1] + (since * (replayed[knot] - replayed[knot - 1])) / (measured[knot] - measured[knot - 1]),
      );
    return this.sink;
  }

  enter(region: number): void {
    this.isInMpi = this.regions[region].paradigm === 'mpi';
    this.now().enter(region);
  }

  leave(): void {
    this.isInMpi = false;
    this.now().leave();
    // Another stop may follow at the same measured time.
    if (this.hasCompleted && this.knots.measured[this.knot] === this.measured) this.knot++;
    this.hasCompleted = false;
  }

  switchTask(key: string | null): void {
    this.now().switchTask(key);
  }

  record(kind: number, subject?: number, peer?: number, id?: number, value = 0): void {
    // This value is a time.
    this.now().record(
      kind,
      subject,
      peer,
      id,
      kind === RecordKind.bufferFlush ? value - this.measured + this.replayed : value,
    );
  }

  sample(counter: number, value: number): void {
    this.now().sample(counter, value);
  }

  attribute(name: number, value: number, isText: boolean, region?: number): void {
    this.now().attribute(name, value, isText, region);
  }

  private complete(): void {
    this.now();
    const { length, measured, replayed, endsStop } = this.knots;
    for (let knot = this.knot; knot < length && measured[knot - 1] <= this.measured; knot++) {
      if (!endsStop[knot]) continue;
      this.knot = knot;
      this.hasCompleted = true;
      this.moveTo(replayed[knot]);
      return;
    }
  }

  private moveTo(time: number): void {
    this.replayed = Math.max(this.replayed, Math.round(time));
    this.sink.at(this.replayed);
  }
}
