/** One unit of a round of work. Both count from 0. */
export type UnitOfWork = (unit: number, round: number) => void;

// The places on the board. Units are numbered on from round to round: those of the present one are FIRST to END - 1.
const [ROUND, FIRST, END, TAKEN, DONE, DISMISSED, CHANGES] = [0, 1, 2, 3, 4, 5, 6];

/**
 * Threads that share out rounds of work through a board in shared memory. The leader gets all of it done even if
 * nobody helps, and a helper may join at any time. Which thread does which unit must not show in the result.
 */
export class Team {
  constructor(readonly board: Int32Array = new Int32Array(new SharedArrayBuffer(4 * (CHANGES + 1)))) {}

  get isDismissed(): boolean {
    return Atomics.load(this.board, DISMISSED) === 1;
  }

  /** Leads a round, and returns when all its units are done. What the leader wrote before is visible to them. */
  share(units: number, work: UnitOfWork): void {
    const { board } = this;
    const end = board[END] + units;
    board[ROUND]++;
    board[FIRST] = board[END];
    Atomics.store(board, END, end);
    this.announce();
    this.workUntil(work, () => Atomics.load(board, DONE) === end);
    if (this.isDismissed) throw new Error('The analysis was stopped.');
  }

  /** Helps with every round from now on. */
  serve(work: UnitOfWork): void {
    this.workUntil(work, () => false);
  }

  /** Lets the helpers go, and stops a leader that is in a round. Whoever started them calls it when any has failed. */
  dismiss(): void {
    Atomics.store(this.board, DISMISSED, 1);
    this.announce();
  }

  private workUntil(work: UnitOfWork, isOver: () => boolean): void {
    const { board } = this;
    for (;;) {
      const changes = Atomics.load(board, CHANGES);
      if (this.isDismissed || isOver()) return;
      const unit = Atomics.load(board, TAKEN);
      if (unit >= Atomics.load(board, END)) Atomics.wait(board, CHANGES, changes);
      else if (Atomics.compareExchange(board, TAKEN, unit, unit + 1) === unit) {
        work(unit - board[FIRST], board[ROUND] - 1);
        if (Atomics.add(board, DONE, 1) + 1 === Atomics.load(board, END)) this.announce();
      }
    }
  }

  private announce(): void {
    Atomics.add(this.board, CHANGES, 1);
    Atomics.notify(this.board, CHANGES);
  }
}
