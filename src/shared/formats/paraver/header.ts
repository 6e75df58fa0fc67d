import { InputError } from '../../base/input-error';
import { NONE } from '../../trace/definitions';
import { checkLimit } from '../../trace/limits';
import { type Track, UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';
import type { Labels } from './labels';

interface Task {
  /** By thread, from 0. Only the first exists before it has events. */
  tracks: Track[];
  threads: number;
  /** How many threads the tasks before it have. */
  firstRow: number;
}

const ticksByUnit: Record<string, number> = { ns: 1e9, ms: 1e3 };

/** `#Paraver (date):end_unit:nodes:applications:tasks(threads:node,…):…`, and the tracks that it declares. */
export class Header {
  readonly end: number;
  private readonly applications: Task[][] = [];

  constructor(
    line: string,
    path: string,
    private readonly unsorted: UnsortedTrace,
    private readonly labels: Labels,
  ) {
    const [, end, unit, rest] =
      /^#Paraver\s*\([^)]*\)\s*:(\d+)(?:_([a-z]+))?:\d+(?:\([^)]*\))?:\d+:(.*)/.exec(line) ?? [];
    this.end = Number(end);
    const { definitions } = unsorted;
    definitions.ticksPerSecond = ticksByUnit[unit] ?? 1e6;
    const nodes = new Map<string, number>();
    let [rows, ranks] = [0, 0];
    for (const [, claimed, list] of rest?.matchAll(/(?:^|[:,])(\d+)\(([^()]*)\)/g) ?? []) {
      checkLimit('locations', Number(claimed));
      const tasks: Task[] = [];
      this.applications.push(tasks);
      for (const [, threads, node] of list.matchAll(/(?:^|,)(\d+):(\d+)/g)) {
        checkLimit('locations', rows + Number(threads));
        const process = new UnsortedProcess(`Task ${this.applications.length}.${tasks.length + 1}`, ranks++);
        const name = labels.rows.get('NODE')?.[Number(node) - 1] ?? `Node ${node}`;
        if (!nodes.has(node))
          nodes.set(node, node === '0' ? NONE : definitions.system.push({ name, kind: 'node', parent: NONE }) - 1);
        process.node = nodes.get(node) as number;
        const task = { tracks: [], threads: Number(threads), firstRow: rows };
        this.addThread(task, process, 0).isKept = true;
        tasks.push(task);
        rows += task.threads;
      }
    }
    if (ranks === 0)
      throw new InputError(
        `The first line of ${path} is cut short or damaged, so its tasks are unknown; copy the file again.`,
      );
  }

  /** The three numbers count from 1. */
  trackOf(application: number, task: number, thread: number): Track | undefined {
    // Whole numbers index much faster than doubles do.
    if (application + task + thread !== (application | 0) + (task | 0) + (thread | 0)) return undefined;
    const found = this.applications[(application | 0) - 1]?.[(task | 0) - 1];
    const index = (thread | 0) - 1;
    if (!found || index < 0 || index >= found.threads) return undefined;
    return found.tracks[index] ?? this.addThread(found, found.tracks[0].process, index);
  }

  private addThread(task: Task, process: UnsortedProcess, thread: number): Track {
    const name = this.labels.rows.get('THREAD')?.[task.firstRow + thread] ?? `Thread ${thread + 1}`;
    const track = this.unsorted.addTrack(process, name);
    track.order = thread;
    task.tracks[thread] = track;
    return track;
  }
}
