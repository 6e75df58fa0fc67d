import { firstAbove, lastAtMost } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { type Dependencies, dependencyKinds } from '../dependencies/dependencies';
import { locationsOf } from '../devices/activities';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import type { GroupMeetings } from './meetings-layer';

const FORK = dependencyKinds.indexOf('fork');

interface MeetingInput {
  trace: Trace;
  communication: Communication;
  dependencies: Dependencies;
  meetings: GroupMeetings;
}

/** When whole groups of locations were in step: MPI_Init, barriers and N×N collectives, and a team's forks and barriers. */
export class Meetings {
  /** The last pair that was asked about met in a group at `from`, and next at `to`. */
  private readonly known = { location: NONE, other: NONE, shareRank: false, from: -Infinity, to: Infinity };
  /** Where the last search in the times of a group arrived. */
  private lastFound = 0;
  /** By location: its barriers and forks, found for a rank at a time. */
  private readonly teamTimes = new Map<LocationIndex, Float64Array>();
  private barriers: Uint8Array | undefined;

  constructor(private readonly input: MeetingInput) {}

  /** The last meeting of two locations, up to `time` on the first and `otherTime` on the other, or -Infinity. */
  last(location: LocationIndex, time: Ticks, other: LocationIndex, otherTime: Ticks): Ticks {
    const { known } = this;
    if (location !== known.location || other !== known.other || time < known.from || time >= known.to)
      this.findInGroups(location, other, time);
    if (!known.shareRank) return known.from;
    return Math.max(known.from, Math.min(this.lastInTeam(location, time), this.lastInTeam(other, otherTime)));
  }

  private findInGroups(location: LocationIndex, other: LocationIndex, time: Ticks): void {
    const { startupEnd, partyOf, groupsOfParty, times, firstTime } = this.input.meetings;
    const { first, rows: groups } = groupsOfParty;
    const { locations } = this.input.trace.definitions;
    const { known } = this;
    known.location = location;
    known.other = other;
    known.shareRank = locations[location].rank === locations[other].rank;
    known.from = startupEnd <= time ? startupEnd : -Infinity;
    known.to = startupEnd <= time ? Infinity : startupEnd;
    let shared = first[partyOf[other]];
    const otherEnd = first[partyOf[other] + 1];
    for (let own = first[partyOf[location]], end = first[partyOf[location] + 1]; own < end; own++) {
      const group = groups[own];
      while (shared < otherEnd && groups[shared] < group) shared++;
      if (shared === otherEnd || groups[shared] !== group) continue;
      const found = lastAtMost(times, time, this.lastFound, firstTime[group], firstTime[group + 1]);
      if (found >= firstTime[group]) known.from = Math.max(known.from, times[found]);
      if (found + 1 < firstTime[group + 1]) known.to = Math.min(known.to, times[found + 1]);
      this.lastFound = found;
    }
  }

  private lastInTeam(location: LocationIndex, time: Ticks): Ticks {
    if (!this.teamTimes.has(location)) this.findTeamTimes(this.input.trace.definitions.locations[location].rank);
    const times = this.teamTimes.get(location) as Float64Array;
    const index = firstAbove(times, time) - 1;
    return index < 0 ? -Infinity : times[index];
  }

  private findTeamTimes(rank: Rank): void {
    const { trace, communication, dependencies } = this.input;
    const { calls } = communication;
    const process = trace.definitions.processes[rank];
    this.barriers ??= pathsWithRole(trace, 'barrier', 'implicitBarrier');
    const hasBarriers = this.barriers.includes(1);
    const times = new Map(locationsOf(process).map((location) => [location, [] as Ticks[]]));
    for (const [location, own] of times) {
      for (let call = calls.first[location]; hasBarriers && call < calls.first[location + 1]; call++)
        if (this.barriers[calls.path.get(call)]) own.push(calls.leave.get(call));
      for (let row = dependencies.first[location]; row < dependencies.first[location + 1]; row++) {
        if (dependencies.kind[row] !== FORK) continue;
        own.push(dependencies.sourceTime[row]);
        times.get(dependencies.sourceLocation[row])?.push(dependencies.sourceTime[row]);
      }
    }
    for (const [location, own] of times) this.teamTimes.set(location, Float64Array.from(own).sort());
  }
}
