import type { Rank, Ticks } from '../../trace/definitions';
import type { HappenedBefore, OrderVisitor } from './happened-before';

/** Receives and ends of collectives that are older than what they needed. `worst` and `total` are ticks. */
export interface Violations {
  count: number;
  worst: number;
  total: number;
}

export type Correction = (rank: Rank, time: Ticks) => number;

class ViolationCounter implements OrderVisitor {
  readonly found: Violations = { count: 0, worst: 0, total: 0 };
  private latest = -Infinity;

  constructor(private readonly correct: Correction | null) {}

  begin(): void {
    this.latest = -Infinity;
  }

  source(rank: Rank, time: Ticks): void {
    const corrected = this.correct ? this.correct(rank, time) : time;
    if (corrected > this.latest) this.latest = corrected;
  }

  arrival(rank: Rank, time: Ticks): void {
    const early = this.latest - (this.correct ? this.correct(rank, time) : time);
    if (early <= 0) return;
    this.found.count++;
    this.found.total += early;
    this.found.worst = Math.max(this.found.worst, early);
  }
}

export function findViolations(relation: HappenedBefore, correct: Correction | null = null): Violations {
  const counter = new ViolationCounter(correct);
  relation.visit(counter);
  return counter.found;
}
