import { groupBy, grouped, maxBy } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { quantile } from '../../base/statistics';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { regionOfCall } from '../matching/call-roles';
import { locationOfRow } from '../matching/rows';
import { type ActivityIndex, ActivityKind } from './activities';
import { ActivitiesByEnd } from './by-end';
import type { RankDevices } from './rank-devices';

/** Why a call could not return before an activity ended. */
export const HostWaitReason = {
  /** It synchronises, or it is a blocking copy and the activity came before that copy. */
  sync: 0,
  /** The activity is the call's own copy. Its time is transfer, not waiting. */
  ownCopy: 1,
  /** It is a launch, and the device's queue had no room. */
  fullQueue: 2,
} as const;

type Add = (call: CallIndex, awaited: ActivityIndex, reason: number) => void;

/** The clocks of host and device may put the end of a kernel this many seconds after the return that it caused. */
const CLOCK_SLACK = 20e-6;
/** CUDA queues about 1,000 launches. With this many pending, a launch that is slow is taken to wait for room. */
const NEARLY_FULL_QUEUE = 800;
const SLOW_LAUNCH_FACTOR = 3;

const AWAITS_ALL_STREAMS = /Device|Ctx|Context|ThreadSync|Free|^DEVICE/;

/** Finds what a rank's calls had to wait for, also where that had ended before: in a faster run it may not have. */
export class HostWaits {
  private readonly all: ActivitiesByEnd;
  private readonly streams: ActivitiesByEnd[];

  constructor(
    private readonly rank: RankDevices,
    private readonly lastLaunchedBy: Map<CallIndex, ActivityIndex>,
    private readonly add: Add,
  ) {
    const { activities } = rank;
    this.all = new ActivitiesByEnd(activities, rank.all);
    this.streams = groupBy(rank.all, (activity) => activities.stream[activity]).map(
      (own) => new ActivitiesByEnd(activities, own),
    );
  }

  find(): void {
    this.findSyncs();
    for (const call of this.rank.hostCalls('transfer')) this.findBlockingCopy(call);
    this.findFullQueues();
  }

  private findSyncs(): void {
    const { rank } = this;
    const { calls } = rank.tables;
    const { end } = rank.activities;
    const recorded = grouped(
      rank.flows.filter(({ to }) => to.activity === NONE),
      ({ to }) => rank.callAt(to.location, to.time),
    );
    /** By thread: when it last knew that all streams were empty. */
    const drained = new Map<LocationIndex, Ticks>();
    for (const call of rank.hostCalls('deviceSync').filter((call) => !this.wrapsSync(call))) {
      const name = this.nameOf(call);
      const thread = locationOfRow(calls, call, rank.process);
      let awaited = recorded.get(call)?.map(({ from }) => from.activity) ?? [];
      if (AWAITS_ALL_STREAMS.test(name)) {
        awaited = this.lastOnEachStream(call, drained.get(thread) ?? -Infinity, rank.ticks(CLOCK_SLACK));
        drained.set(thread, calls.leave.get(call));
      } else if (awaited.length === 0) {
        const candidates = this.guessAwaited(call, /Stream/.test(name));
        awaited = candidates.length > 0 ? [maxBy(candidates, (activity) => end[activity])] : [];
      }
      for (const activity of awaited) this.add(call, activity, HostWaitReason.sync);
    }
  }

  /** A stream that was synchronised has nothing left of what was launched before. */
  private guessAwaited(call: CallIndex, drainsStream: boolean): ActivityIndex[] {
    const { launchStart, launchThread } = this.rank.activities;
    const { enter, leave } = this.rank.tables.calls;
    const slack = this.rank.ticks(CLOCK_SLACK);
    const isDrained = (stream: ActivitiesByEnd) => {
      const next = stream.firstAfter(leave.get(call) + slack);
      return next === NONE || launchThread[next] === NONE || launchStart[next] > enter.get(call);
    };
    const streams = drainsStream ? this.streams.filter(isDrained) : [];
    return streams.length > 0
      ? this.lastOnEachStream(call, -Infinity, slack, streams)
      : this.lastOnEachStream(call, -Infinity, 0);
  }

  private lastOnEachStream(call: CallIndex, since: Ticks, slack: Ticks, streams = this.streams): ActivityIndex[] {
    const { launchStart, start } = this.rank.activities;
    const { enter, leave } = this.rank.tables.calls;
    const wasLaunched = (activity: ActivityIndex) =>
      launchStart[activity] <= enter.get(call) && start[activity] < leave.get(call);
    return streams
      .map((stream) => stream.lastIn(since, leave.get(call) + slack, wasLaunched))
      .filter((activity) => activity !== NONE);
  }

  /** A copy to or from pageable memory blocks even if its name says that it does not. */
  private findBlockingCopy(call: CallIndex): void {
    const { rank } = this;
    const { start, end, kind, launchStart } = rank.activities;
    const { enter, leave } = rank.tables.calls;
    const copy = this.lastLaunchedBy.get(call) ?? NONE;
    const copyName = copy === NONE ? '' : rank.nameOf(copy);
    const saysItBlocks = !/async|memset/i.test(this.nameOf(call)) && !/DtoD/.test(copyName);
    // Where copies have no names, only their times can show that.
    const heldIt = copy !== NONE && copyName === '' && start[copy] >= enter.get(call) && end[copy] <= leave.get(call);
    if (!(saysItBlocks || heldIt || /Pageable|-> Host/.test(copyName)) || this.wrapsSync(call)) return;
    const begins = copy === NONE ? leave.get(call) : start[copy];
    if (begins > leave.get(call)) return;
    const isEarlier = (other: ActivityIndex) =>
      copy === NONE ? kind[other] !== ActivityKind.copy : other !== copy && launchStart[other] <= enter.get(call);
    const before = this.all.lastIn(enter.get(call), begins, isEarlier);
    if (before !== NONE) this.add(call, before, HostWaitReason.sync);
    // From pageable memory, the call returns once the data is staged, and that the copy is done by then is chance.
    if (
      copy !== NONE &&
      end[copy] <= leave.get(call) + rank.ticks(CLOCK_SLACK) &&
      (saysItBlocks || heldIt || /DtoH/.test(copyName))
    )
      this.add(call, copy, HostWaitReason.ownCopy);
  }

  private findFullQueues(): void {
    const { rank, all } = this;
    const { enter, leave } = rank.tables.calls;
    const { end, launchStart } = rank.activities;
    const isFarAhead = (activity: ActivityIndex) =>
      activity + NEARLY_FULL_QUEUE < rank.span.end && launchStart[activity + NEARLY_FULL_QUEUE] < end[activity];
    if (!rank.all.some(isFarAhead)) return;
    const launches = [...this.lastLaunchedBy];
    const slow =
      SLOW_LAUNCH_FACTOR *
      quantile(
        launches.map(([call]) => leave.get(call) - enter.get(call)),
        0.1,
      );
    const launched = Float64Array.from(launches.map(([call]) => enter.get(call))).sort();
    const finished = Float64Array.from(launches.map(([, activity]) => end[activity])).sort();
    for (const [call] of launches) {
      if (leave.get(call) - enter.get(call) <= slow) continue;
      if (firstAtLeast(launched, enter.get(call)) - firstAtLeast(finished, enter.get(call)) < NEARLY_FULL_QUEUE)
        continue;
      const awaited = all.lastIn(enter.get(call), leave.get(call), (other) => launchStart[other] < enter.get(call));
      if (awaited !== NONE) this.add(call, awaited, HostWaitReason.fullQueue);
    }
  }

  /** Score-P puts a region of its own inside the calls that synchronise. */
  private wrapsSync(call: CallIndex): boolean {
    const { trace, tables, process } = this.rank;
    const { calls } = tables;
    return (
      call + 1 < calls.first[locationOfRow(calls, call, process) + 1] &&
      regionOfCall(trace, calls, call + 1)?.role === 'deviceSync' &&
      calls.path.get(call + 1) > calls.path.get(call) &&
      calls.enter.get(call + 1) < calls.leave.get(call)
    );
  }

  private nameOf(call: CallIndex): string {
    return regionOfCall(this.rank.trace, this.rank.tables.calls, call)?.name ?? '';
  }
}
