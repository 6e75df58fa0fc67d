import { formatCount, formatNumber, formatSeconds } from '../../text/format';
import type { LocationIndex, RegionIndex, Ticks } from '../../trace/definitions';

/** A stretch of one location that shows something. */
export interface Evidence {
  location: LocationIndex;
  from: Ticks;
  to: Ticks;
}

/** The explicit tasks of one parallel region, over all its executions. Durations are seconds. */
export interface TaskStatistics {
  region: RegionIndex;
  name: string;
  threads: number;
  /** The time of all threads in the region. */
  threadSeconds: number;
  tasks: number;
  medianSeconds: number;
  longestSeconds: number;
  /** To create a task and to switch to it. */
  medianOverhead: number;
  overheadSeconds: number;
  /** Threads had nothing to run until a task was created, or until one on another thread ended. */
  starvedSeconds: number;
  drainedSeconds: number;
  /** The threads that created a real share of a team's tasks, and how many workers they can keep busy. */
  creators: number;
  sustainableWorkers: number | null;
  longest: Evidence;
  creation: Evidence;
}

export interface TaskProblem extends Evidence {
  kind: 'tooFine' | 'tooCoarse' | 'creationBottleneck';
  sentence: string;
  /** The threads' time that it costs: overhead for tasks that are too fine, otherwise idleness. */
  idleSeconds: number;
}

/** A task should run this many times as long as it takes to create and fetch. */
const LEAST_WORK_PER_OVERHEAD = 10;
/** The share of the threads' time that may be idle. */
const MOST_IDLE = 0.1;

export function problemsOf(statistics: TaskStatistics): TaskProblem[] {
  const { name, tasks, threads, creators, sustainableWorkers, starvedSeconds, drainedSeconds, creation } = statistics;
  if (statistics.medianSeconds < LEAST_WORK_PER_OVERHEAD * statistics.medianOverhead) {
    // Threads that idle between such tasks are a symptom of the same thing.
    const sentence = `The ${formatCount(tasks, 'task')} of ${name} are too fine: one runs for ${formatSeconds(statistics.medianSeconds)}, and takes ${formatSeconds(statistics.medianOverhead)} to create and fetch.`;
    return [{ kind: 'tooFine', sentence, idleSeconds: statistics.overheadSeconds, ...creation }];
  }
  const problems: TaskProblem[] = [];
  const tolerated = MOST_IDLE * statistics.threadSeconds;
  if (drainedSeconds > tolerated) {
    const sentence = `The tasks of ${name} are too coarse: with ${formatCount(tasks, 'task')} of up to ${formatSeconds(statistics.longestSeconds)} for ${formatCount(threads, 'thread')}, threads idled ${formatSeconds(drainedSeconds)} in all while the last ones ran.`;
    problems.push({ kind: 'tooCoarse', sentence, idleSeconds: drainedSeconds, ...statistics.longest });
  }
  if (starvedSeconds > tolerated && sustainableWorkers !== null && sustainableWorkers < threads) {
    const sentence = `Tasks are created too slowly in ${name}: ${formatCount(creators, 'creating thread')} can keep ${formatNumber(sustainableWorkers)} of ${formatCount(threads, 'thread')} busy, and threads idled ${formatSeconds(starvedSeconds)} in all.`;
    problems.push({ kind: 'creationBottleneck', sentence, idleSeconds: starvedSeconds, ...creation });
  }
  return problems;
}
