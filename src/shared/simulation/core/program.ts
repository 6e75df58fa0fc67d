import { GrowingTable } from '../../trace/table';

/**
 * Skeletons and replays both become lanes that work, and wait for signals. A signal fires a fixed delay after the last
 * of the posts that it expects, which is enough for every dependency:
 *
 *     eager message   the sender posts; the receiver waits
 *     rendezvous      both post; both wait
 *     barrier         all post; all wait
 */
export type Signal = number;

export const Op = { pass: 0, post: 1, wait: 2, share: 3 } as const;

/** What a rank or thread does, in order. The unit of time is the caller's. */
export interface Lane {
  work(duration: number): void;
  /** Returns the operation, for `withdraw`. */
  post(signal: Signal): number;
  /** Takes back a post of any lane. */
  withdraw(operation: number): void;
  wait(signal: Signal): void;
  /** Work that takes `duration` alone, and longer while others use its memory domain. */
  share(kernel: number, duration: number): void;
}

export class Signals {
  /** `time` is the latest post so far. */
  readonly table: GrowingTable<{ posts: 'i32'; delay: 'f64'; time: 'f64' }>;

  constructor(capacity?: number) {
    this.table = new GrowingTable({ posts: 'i32', delay: 'f64', time: 'f64' }, capacity);
  }

  add(posts: number, delay: number): Signal {
    const signal = this.table.add();
    this.table.rows.time[signal] = -Infinity;
    this.set(signal, posts, delay);
    return signal;
  }

  append({ table }: Signals): void {
    for (let row = 0; row < table.length; row++) this.add(table.rows.posts[row], table.rows.delay[row]);
  }

  set(signal: Signal, posts: number, delay: number): void {
    this.table.rows.posts[signal] = posts;
    this.table.rows.delay[signal] = delay;
  }
}

/** The operations of all lanes, one lane after another. Each operation carries the plain work before it. */
export class Program implements Lane {
  readonly operations: GrowingTable<{ kind: 'u8'; subject: 'i32'; before: 'f64' }>;
  /** What `share` operations refer to. */
  readonly loads = new GrowingTable({ kernel: 'i32', duration: 'f64' });
  /** Lane `l` has operations `first[l]` to `first[l + 1] - 1`. */
  readonly first = [0];
  private pending = 0;

  constructor(capacity?: number) {
    this.operations = new GrowingTable({ kind: 'u8', subject: 'i32', before: 'f64' }, capacity);
  }

  work(duration: number): void {
    this.pending += duration;
  }

  post(signal: Signal): number {
    return this.add(Op.post, signal);
  }

  withdraw(operation: number): void {
    this.operations.rows.kind[operation] = Op.pass;
  }

  wait(signal: Signal): void {
    this.add(Op.wait, signal);
  }

  share(kernel: number, duration: number): void {
    const load = this.loads.add();
    this.loads.rows.kernel[load] = kernel;
    this.loads.rows.duration[load] = duration;
    this.add(Op.share, load);
  }

  endLane(): void {
    this.add(Op.pass, 0);
    this.first.push(this.operations.length);
  }

  private add(kind: number, subject: number): number {
    const operation = this.operations.add();
    const { rows } = this.operations;
    rows.kind[operation] = kind;
    rows.subject[operation] = subject;
    rows.before[operation] = this.pending;
    this.pending = 0;
    return operation;
  }
}

/**
 * Tells the time to code that goes through a lane for the second time, after the run. So a trace can be written
 * without any event having been kept.
 */
export class Follower implements Lane {
  now = 0;

  constructor(
    private readonly times: Float64Array,
    /** The next operation. */
    public operation: number,
  ) {}

  work(duration: number): void {
    this.now += duration;
  }

  post(): number {
    this.now = this.times[this.operation];
    return this.operation++;
  }

  withdraw(): void {}

  wait(): void {
    this.post();
  }

  share(): void {
    this.post();
  }
}
