import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { isOnDevice, loadsInput, ownerOf } from '../../trace/devices';
import { isEnter } from '../../trace/steps';
import { GrowingTable, type Table } from '../../trace/table';
import type { AllRows, CallIndex } from '../../trace/tables';
import { defineLayer } from '../layer';
import { markPaths } from '../matching/call-roles';
import { communicationLayer } from '../matching/communication-layer';
import { locationOfRow } from '../matching/rows';
import { locationsOf } from './activities';
import { hostThreadsOf } from './host-threads';

/**
 * Communication that a thread hands to a library such as Gloo. The `call` lies on a worker thread, or on a lane because
 * it overlaps the thread's other calls. `postThread` asked for it at `postTime`. `waitThread` waited for it between
 * two of its own calls, from `waitStart` to `waitEnd`, which no call marks; or else that is NONE.
 */
const handOffSchema = {
  call: 'i32',
  postThread: 'i32',
  postTime: 'time',
  waitThread: 'i32',
  waitStart: 'time',
  waitEnd: 'time',
} as const;

export type HandOffs = Table<typeof handOffSchema>;

/** On a busy machine, a worker and the thread that it wakes may note the end this many seconds apart, in any order. */
const WAKING_SECONDS = 5e-3;

const POSTS_COLLECTIVE = /^c10d::(?!send|recv)/;

/** A thread's steps: from `times[i]` it is in `paths[i]`. */
interface Walk {
  thread: LocationIndex;
  times: Ticks[];
  paths: number[];
}

class HandOffFinder {
  readonly table = new GrowingTable(handOffSchema);
  private readonly posts: Uint8Array;
  /** A pause in these is their own work. */
  private readonly works: Uint8Array;

  constructor(
    private readonly trace: Trace,
    private readonly calls: AllRows<'calls'>,
  ) {
    this.posts = markPaths(trace, ({ name }) => POSTS_COLLECTIVE.test(name));
    this.works = markPaths(trace, (region) => loadsInput(region) || region.name.startsWith('aten::'));
  }

  /** `threads` may post and wait. */
  addRank(threads: LocationIndex[], handedOff: CallIndex[]): void {
    const { calls, trace } = this;
    const posts: { thread: LocationIndex; time: Ticks }[] = [];
    const walks = threads.map((thread) => this.walkOf(thread, (time) => posts.push({ thread, time })));
    const postTimes = posts.sort((one, other) => one.time - other.time).map(({ time }) => time);
    const ownerOfCall = (call: CallIndex) => ownerOf(trace.definitions, locationOfRow(calls, call));
    const onWorkers = handedOff.filter((call) => !threads.includes(ownerOfCall(call)));
    onWorkers.sort((one, other) => calls.enter.get(one) - calls.enter.get(other));
    for (const [index, call] of onWorkers.entries()) {
      const start = calls.enter.get(call);
      const isInOrder = posts.length === onWorkers.length && postTimes[index] <= start;
      const post = posts[isInOrder ? index : firstAbove(postTimes, start) - 1] ?? { thread: threads[0], time: start };
      const walk = walks[threads.indexOf(post.thread)];
      this.add(call, walk, post.time, this.pauseFor(walk, post.time, calls.leave.get(call)));
    }
    // A call on a lane ends when its thread has waited for it.
    for (const call of handedOff) {
      const walk = walks[threads.indexOf(ownerOfCall(call))];
      if (walk)
        this.add(call, walk, calls.enter.get(call), firstAbove(walk.times, calls.leave.get(call) - 1) - 1, true);
    }
  }

  /** The longest pause between two steps that is over about when the communication is: its first step, or NONE. */
  private pauseFor({ times, paths }: Walk, posted: Ticks, end: Ticks): number {
    const waking = WAKING_SECONDS * this.trace.definitions.ticksPerSecond;
    const overlapOf = (step: number) => Math.min(times[step + 1], end) - Math.max(times[step], posted);
    let longest = NONE;
    const last = Math.min(firstAbove(times, end) - 1, times.length - 2);
    for (let step = last; step >= 0 && times[step + 1] > Math.max(posted, end - waking); step--) {
      const lateness = times[step + 1] - end;
      if (this.works[paths[step]] || lateness > Math.max(waking, overlapOf(step))) continue;
      // A pause that ends first must be long enough to make up for that.
      if (overlapOf(step) > Math.max(-lateness, longest === NONE ? 0 : overlapOf(longest))) longest = step;
    }
    return longest;
  }

  private add(call: CallIndex, { thread, times }: Walk, posted: Ticks, pause: number, endsWithCall = false): void {
    const row = this.table.add();
    const { rows } = this.table;
    rows.call[row] = call;
    rows.postThread[row] = thread;
    rows.postTime[row] = posted;
    rows.waitThread[row] = pause === NONE ? NONE : thread;
    rows.waitStart[row] = pause === NONE ? posted : Math.max(times[pause], posted);
    rows.waitEnd[row] = pause === NONE ? posted : endsWithCall ? this.calls.leave.get(call) : times[pause + 1];
  }

  private walkOf(thread: LocationIndex, onPost: (time: Ticks) => void): Walk {
    const walk: Walk = { thread, times: [], paths: [] };
    for (const steps of this.trace.steps(thread)) {
      for (let step = 1; step < steps.length; step++) {
        walk.times.push(steps.time[step]);
        walk.paths.push(steps.path[step]);
        if (this.posts[steps.path[step]] && isEnter(steps, step)) onPost(steps.time[step]);
      }
    }
    return walk;
  }
}

export const handOffsLayer = defineLayer({
  name: 'handOffs',
  needs: { communication: communicationLayer },
  compute({ trace, communication: { calls } }): HandOffs {
    const { definitions } = trace;
    const hosts = hostThreadsOf(trace);
    if (hosts.length === 0) return new GrowingTable(handOffSchema).finish();
    const finder = new HandOffFinder(trace, calls);
    const communicates = markPaths(trace, ({ paradigm }) => paradigm === 'ccl');
    for (const [rank, { main, autograd }] of hosts.entries()) {
      if (main === undefined) continue;
      const threads = [main, ...autograd];
      const handedOff: CallIndex[] = [];
      for (const location of locationsOf(definitions.processes[rank])) {
        if (threads.includes(location) || isOnDevice(definitions, location)) continue;
        for (let call = calls.first[location]; call < calls.first[location + 1]; call++)
          if (communicates[calls.path.get(call)]) handedOff.push(call);
      }
      if (handedOff.length > 0) finder.addRank(threads, handedOff);
    }
    return finder.table.finish(SharedArrayBuffer);
  },
});
