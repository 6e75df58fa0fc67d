import { InputError } from '../../base/input-error';
import { maxOf } from '../../base/lists';
import { formatCount } from '../../text/format';
import type { Definitions, Rank } from '../../trace/definitions';
import type { EventSource } from '../../trace/event-sink';
import { RequestKind } from '../../trace/tables';
import { Follower, type Lane, Program } from '../core/program';
import { Run } from '../core/run';
import type { Skeleton } from './api';
import { describeDeadlock, StuckRank } from './deadlock';
import { EventWriter } from './event-writer';
import type { Observer } from './observer';
import { MOST_CALLS, Process, SAMPLE, tooLarge } from './process';
import { SkeletonRank } from './rank';
import type { SimulationReport } from './runs';
import { roomFor, type Setup, World } from './world';

/** Beyond this, nanoseconds are no longer exact in a double. */
const MOST_SECONDS = 9e6;

/** A skeleton's run. The constructor does the simulating, and throws an `InputError` for a deadlock. */
export class Simulation {
  readonly report: SimulationReport;
  private readonly world: World;
  private readonly program: Program;
  private readonly run: Run;

  constructor(
    private readonly skeleton: Skeleton,
    private readonly setup: Setup,
  ) {
    const program = new Program(2 * roomFor(setup));
    this.program = program;
    const world = new World(setup);
    this.world = world;
    let calls = 0;
    for (let rank = 0; rank < setup.ranks; rank++) {
      calls += this.visit(world, rank, program, null).calls;
      if ((calls / Math.max(rank + 1, setup.ranks / SAMPLE)) * setup.ranks > MOST_CALLS) throw tooLarge();
      program.endLane();
    }
    const [unused] = world.unusedDelays;
    if (unused)
      throw new InputError(
        `The run has no iteration ${unused.iteration} on a rank ${unused.rank} to delay. Both count from 0.`,
      );

    this.run = new Run(program, world.signals, {
      kernels: world.work.kernels,
      lanesPerDomain: setup.machine.coresPerDomain,
    });
    if (this.run.stuck.length > 0) throw new InputError(this.explainDeadlock());
    const seconds = maxOf(this.run.clock);
    const { unreceived } = world.mailboxes;
    const warnings = unreceived > 0 ? [`No rank ever receives ${formatCount(unreceived, 'message')}.`] : [];
    this.report = { seconds, ranks: setup.ranks, calls, warnings };
  }

  /** The run as a trace. Its source must be asked for the ranks in order. */
  toTrace(): { definitions: Definitions; source: EventSource } {
    if (this.report.seconds > MOST_SECONDS)
      throw new InputError('A trace cannot hold more than 100 days; simulate a shorter run.');
    const { definitions } = this.world;
    const messageBytes = this.findMessageBytes();
    const world = new World(this.setup);
    const source: EventSource = (rank, sink) => {
      const follower = this.follow(rank);
      this.visit(world, rank, follower, new EventWriter(rank, follower, sink, messageBytes), () => {
        follower.now = this.report.seconds;
      });
    };
    return { definitions, source };
  }

  /** A receive may come before its send in the order of ranks, but a trace file wants the size on both. */
  private findMessageBytes(): Float64Array {
    const messageBytes = new Float64Array(this.world.signals.table.length);
    const ignore = () => {};
    const observer: Observer = {
      enter: ignore,
      leave: ignore,
      block: ignore,
      complete: ignore,
      begin({ kind, signal, bytes }) {
        if (kind === RequestKind.send) messageBytes[signal] = bytes;
      },
    };
    const world = new World(this.setup);
    for (let rank = 0; rank < this.setup.ranks; rank++) this.visit(world, rank, this.follow(rank), observer);
    return messageBytes;
  }

  private explainDeadlock(): string {
    const world = new World(this.setup);
    const ranks = Array.from(this.run.position, (stuckAt, rank) => {
      const follower = this.follow(rank);
      const observer = new StuckRank(follower, stuckAt);
      this.visit(world, rank, follower, observer);
      return observer;
    });
    return describeDeadlock(
      ranks,
      world.definitions.regions.map(({ name }) => name),
    );
  }

  private follow(rank: Rank): Follower {
    return new Follower(this.run.times, this.program.first[rank]);
  }

  private visit(world: World, rank: Rank, lane: Lane, observer: Observer | null, finalize = () => {}): Process {
    const process = new Process(world, rank, lane, observer);
    const mpi = new SkeletonRank(process);
    try {
      mpi.region('main', () => {
        mpi.region('MPI_Init', () => {});
        const result: unknown = this.skeleton(mpi);
        if (result instanceof Promise) throw new InputError('A skeleton must not be async: its calls return at once.');
        process.finish();
        if (lane instanceof Follower) this.checkRepeat(rank, lane);
        mpi.region('MPI_Finalize', finalize);
      });
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      throw new InputError(`The skeleton failed on rank ${rank}. ${message}`, { cause: error });
    }
    return process;
  }

  private checkRepeat(rank: Rank, { operation, now }: Follower): void {
    const end = this.program.first[rank + 1];
    const ranToEnd = this.run.position[rank] === end;
    if (operation !== end - 1 || (ranToEnd && Math.abs(now - this.run.clock[rank]) > 1e-9 * now))
      throw new InputError(
        'It made different calls when it was run again. Use mpi.random() for chance, and keep no state between ranks.',
      );
  }
}
