import { NONE } from '../../trace/definitions';
import { Random } from '../noise';
import type { Mpi, Request, Work } from './api';
import { Member } from './communicator';
import type { Process } from './process';
import type { Delay } from './world';

/** What a skeleton is given. */
export class SkeletonRank extends Member implements Mpi {
  readonly parameters: Record<string, string>;
  private readonly noise: Random;
  private readonly own: Random;
  /** Those of the current iteration. They strike after its first computation, or else at its end. */
  private due: Delay[] | undefined;
  private iteration = 0;

  constructor(process: Process) {
    const { groups, setup } = process.world;
    super(process, groups[0], process.rank);
    this.parameters = setup.parameters;
    this.noise = new Random(setup.noise.seed, process.rank);
    this.own = new Random(setup.noise.seed, -1 - process.rank);
  }

  compute(work: Work, name = 'compute'): void {
    const { process } = this;
    const { work: model, setup } = process.world;
    const seconds = model.measure(work);
    process.enter(String(name));
    if (model.kernel === NONE) process.lane.work(seconds);
    else process.lane.share(model.kernel, seconds);
    if (setup.noise.share > 0) process.lane.work(seconds * this.noise.noise(setup.noise));
    process.leave();
    if (this.due) this.strike();
  }

  wait(request: Request): void {
    this.process.enter('MPI_Wait');
    this.process.complete(this.process.pendingOf(request));
    this.process.leave();
  }

  waitall(requests: Request[]): void {
    this.process.enter('MPI_Waitall');
    for (const request of requests) this.process.complete(this.process.pendingOf(request));
    this.process.leave();
  }

  region(name: string, body: () => void): void {
    this.process.enter(String(name));
    body();
    this.process.leave();
  }

  iterate(body: (iteration: number) => void): void {
    const { process } = this;
    const delays = process.world.delays.get(this.rank);
    for (let count = 0; count < process.world.setup.iterations; count++, this.iteration++) {
      this.due = delays?.filter(({ iteration }) => iteration === this.iteration);
      process.enter('iteration');
      body(count);
      if (this.due) this.strike();
      process.leave();
    }
  }

  random(): number {
    return this.own.next();
  }

  private strike(): void {
    const { lane, world } = this.process;
    for (const delay of this.due ?? []) {
      this.region('injected_delay', () => lane.work(delay.seconds));
      world.unusedDelays.delete(delay);
    }
    this.due = undefined;
  }
}
