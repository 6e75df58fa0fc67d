import { NONE } from '../../trace/definitions';
import { Memory, type MemoryLayout } from './memory';
import { Op, type Program, type Signals } from './program';

/**
 * Runs a program, and uses it up. Times follow from dependencies alone, so each lane runs until it blocks, in any
 * order. Only lanes that share bandwidth are taken in order of time, whenever no other can go on.
 */
export class Run {
  /** By operation: when it ended. They take the place of the durations, which are read only once. */
  readonly times: Float64Array;
  /** By lane. */
  readonly clock: Float64Array;
  /** By lane: the operation that it is at. */
  readonly position: Int32Array;
  private readonly first: Int32Array;
  private readonly ready: Int32Array;
  private readyCount = 0;
  /** The lanes that wait for a signal, as a linked list. 0 ends it, so they are stored plus one. */
  private readonly firstWaiter: Int32Array;
  private readonly nextWaiter: Int32Array;
  private readonly memory: Memory | null;

  constructor(
    private readonly program: Program,
    private readonly signals: Signals,
    layout?: MemoryLayout,
  ) {
    const lanes = program.first.length - 1;
    this.first = Int32Array.from(program.first);
    this.times = program.operations.rows.before;
    this.clock = new Float64Array(lanes);
    this.position = this.first.slice(0, lanes);
    this.ready = new Int32Array(lanes);
    this.firstWaiter = new Int32Array(signals.table.length);
    this.nextWaiter = new Int32Array(lanes);
    this.memory = layout && program.loads.length > 0 ? new Memory(layout, lanes) : null;
    for (let lane = lanes - 1; lane >= 0; lane--) this.ready[this.readyCount++] = lane;
    this.proceed();
  }

  /** The lanes that can never go on. */
  get stuck(): number[] {
    return [...this.position.keys()].filter((lane) => this.position[lane] < this.first[lane + 1]);
  }

  /** What a stuck lane waits for. */
  signalOf(lane: number): number {
    return this.program.operations.rows.subject[this.position[lane]];
  }

  /** Fires a signal without the posts that it lacks, and goes on. */
  force(signal: number): void {
    this.signals.table.rows.posts[signal] = 0;
    this.wake(signal);
    this.proceed();
  }

  private proceed(): void {
    const { memory } = this;
    const finish = (lane: number, time: number) => {
      this.clock[lane] = this.times[this.position[lane]++] = time;
      this.ready[this.readyCount++] = lane;
    };
    for (;;) {
      while (this.readyCount > 0) this.advance(this.ready[--this.readyCount]);
      if (!memory?.isBusy) return;
      memory.step(finish);
    }
  }

  private advance(lane: number): void {
    const { kind, subject } = this.program.operations.rows;
    const { posts, delay, time } = this.signals.table.rows;
    const { times, firstWaiter } = this;
    const end = this.first[lane + 1];
    let now = this.clock[lane];
    let at = this.position[lane];
    for (; at < end; at++) {
      const signal = subject[at];
      if (kind[at] === Op.wait && posts[signal] > 0) {
        this.nextWaiter[lane] = firstWaiter[signal];
        firstWaiter[signal] = lane + 1;
        break;
      }
      now += times[at];
      if (kind[at] === Op.wait) now = Math.max(now, time[signal] + delay[signal]);
      else if (kind[at] === Op.post) {
        if (now > time[signal]) time[signal] = now;
        if (--posts[signal] === 0) this.wake(signal);
      } else if (kind[at] === Op.share) {
        const { kernel, duration } = this.program.loads.rows;
        this.memory?.start(lane, now, kernel[signal], duration[signal]);
        break;
      }
      times[at] = now;
    }
    this.clock[lane] = now;
    this.position[lane] = at;
  }

  private wake(signal: number): void {
    for (let lane = this.firstWaiter[signal] - 1; lane !== NONE; lane = this.nextWaiter[lane] - 1)
      this.ready[this.readyCount++] = lane;
    this.firstWaiter[signal] = 0;
  }
}
