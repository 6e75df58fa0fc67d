import type { Trace } from '../../index/trace';
import { NONE, type Ticks } from '../../trace/definitions';
import type { Dependencies } from '../dependencies/dependencies';
import { type Activities, type ActivityIndex, ActivityKind } from '../devices/activities';
import { START_LATENCY } from '../devices/stream-waits';
import type { Coverage } from './coverage';
import { partnersReadyAt } from './late-partners';

export const idleReasons = [
  'input',
  'launching',
  'hostCode',
  'hostSync',
  'otherRank',
  'startLatency',
  'unknown',
] as const;
export type IdleReason = (typeof idleReasons)[number];
export type IdleTimes = Record<IdleReason, number>;

/** A host that takes longer than this many seconds to come to its next launch is doing more than launching. */
export const LONGEST_LAUNCH_GAP = 1e-3;

/** When a rank's host did what. */
export interface HostTimes {
  isTraced: boolean;
  input: Coverage;
  /** In MPI or Gloo. */
  communication: Coverage;
  /** Waiting for its devices. */
  sync: Coverage;
}

/** Explains the gaps of one device, which must come in time order. */
export class IdleExplainer {
  /** The lead over the device that the host has given up in syncs, and that has not explained any gap yet. */
  private lostLead = 0;
  private countedUntil: Ticks = -Infinity;
  private readonly latency: number;
  private readonly longestLaunchGap: number;

  constructor(
    private readonly trace: Trace,
    private readonly activities: Activities,
    private readonly dependencies: Dependencies,
    private readonly host: HostTimes,
  ) {
    this.latency = START_LATENCY * trace.definitions.ticksPerSecond;
    this.longestLaunchGap = LONGEST_LAUNCH_GAP * trace.definitions.ticksPerSecond;
  }

  /** Adds the gap from `from` to the start of an activity. */
  explain(from: Ticks, activity: ActivityIndex, into: IdleTimes): void {
    const { host } = this;
    const { start, launchThread, launchStart, launchEnd, location, kind } = this.activities;
    const to = start[activity];
    if (launchThread[activity] === NONE) {
      // Some timelines record only the transfer, which begins when the partners are ready.
      const ready =
        kind[activity] === ActivityKind.communication
          ? Math.max(from, partnersReadyAt(this.trace.definitions, this.dependencies, location[activity], to))
          : from;
      const input = host.input.within(ready, to);
      into.otherRank += ready - from;
      into.input += input;
      into[to - ready <= this.latency ? 'startLatency' : 'unknown'] += to - ready - input;
      return;
    }
    const launched = launchStart[activity] > from || launchEnd[activity] < to ? launchEnd[activity] : from;
    const hostDone = Math.max(from, Math.min(launched, to));
    into[to - hostDone > this.latency ? 'unknown' : hostDone > from ? 'launching' : 'startLatency'] += to - hostDone;
    if (hostDone === from) return;

    const input = host.input.within(from, hostDone);
    const otherRank = Math.min(host.communication.within(from, hostDone), hostDone - from - input);
    const own = hostDone - from - input - otherRank;
    this.lostLead = Math.max(0, this.lostLead + host.sync.within(this.countedUntil, hostDone) - input - otherRank);
    this.countedUntil = hostDone;
    const hostSync = Math.min(own, this.lostLead);
    this.lostLead -= hostSync;
    into.input += input;
    into.otherRank += otherRank;
    into.hostSync += hostSync;
    into[own > this.longestLaunchGap ? 'hostCode' : 'launching'] += own - hostSync;
  }
}
