import { mixBits } from '../../base/numbers';
import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { type Dependencies, dependencyKinds } from '../dependencies/dependencies';
import { hostThreadsOf } from '../devices/host-threads';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import { patternOfOperation } from '../waits/collective-waits';
import { firstCallsWithRole } from '../waits/finalize-waits';
import { Pattern } from '../waits/waits';

const FORK = dependencyKinds.indexOf('fork');
const NEVER = new Float64Array(0);
const inOrder = (times: number[]) => (times.length > 0 ? Float64Array.from(times).sort() : NEVER);

function lastUpTo(times: Float64Array, time: Ticks): Ticks {
  const index = firstAbove(times, time) - 1;
  return index < 0 ? -Infinity : times[index];
}

/** When the first rank left MPI_Init, or -Infinity. */
export function endOfStartup(trace: Trace, { calls }: Communication): Ticks {
  const inits = firstCallsWithRole(trace, calls, 'init');
  return inits.length > 0 ? inits.reduce((end, call) => Math.min(end, calls.leave.get(call)), Infinity) : -Infinity;
}

/** When whole groups of locations were in step: MPI_Init, barriers and N×N collectives, and a team's forks and barriers. */
export class Meetings {
  private readonly initEnd: Ticks;
  /** Each distinct set of locations that meets in collectives is a group. Both lists rise. */
  private readonly timesOfGroup: Float64Array[];
  private readonly groupsOfLocation: number[][];
  private readonly teamTimes: Float64Array[];
  private readonly rankOf: Int32Array;
  private readonly partyOf: Int32Array;

  constructor(trace: Trace, communication: Communication, dependencies: Dependencies) {
    const { locations } = trace.definitions;
    this.rankOf = Int32Array.from(locations, ({ rank }) => rank);
    this.groupsOfLocation = locations.map(() => []);
    // A library gives each collective to whichever of its workers is free, so they all stand for their rank.
    this.partyOf = Int32Array.from(locations.keys());
    for (const { helpers } of hostThreadsOf(trace)) {
      for (const helper of helpers) {
        this.partyOf[helper] = helpers[0];
        this.groupsOfLocation[helper] = this.groupsOfLocation[helpers[0]];
      }
    }
    this.initEnd = endOfStartup(trace, communication);
    this.timesOfGroup = this.findGroups(communication).map(inOrder);
    this.teamTimes = teamTimesOf(trace, communication, dependencies).map(inOrder);
  }

  /** The last meeting of two locations, up to `time` on the first and `otherTime` on the other, or -Infinity. */
  last(location: LocationIndex, time: Ticks, other: LocationIndex, otherTime: Ticks): Ticks {
    let last = this.initEnd <= time ? this.initEnd : -Infinity;
    const groups = this.groupsOfLocation[location];
    const otherGroups = this.groupsOfLocation[other];
    for (let index = 0, shared = 0; index < groups.length; index++) {
      const group = groups[index];
      while (shared < otherGroups.length && otherGroups[shared] < group) shared++;
      if (shared < otherGroups.length && otherGroups[shared] === group)
        last = Math.max(last, lastUpTo(this.timesOfGroup[group], time));
    }
    if (this.rankOf[location] !== this.rankOf[other]) return last;
    return Math.max(
      last,
      Math.min(lastUpTo(this.teamTimes[location], time), lastUpTo(this.teamTimes[other], otherTime)),
    );
  }

  /** Fills `groupsOfLocation`, and returns when each group met. */
  private findGroups({ instances, collectives, calls }: Communication): number[][] {
    const timesOfGroup: number[][] = [];
    const locationOf = new Int32Array(collectives.length);
    for (let location = 0; location < this.rankOf.length; location++)
      locationOf.fill(this.partyOf[location], collectives.first[location], collectives.first[location + 1]);
    const groupByHash = new Map<number, number>();
    for (let instance = 0; instance < instances.length; instance++) {
      const pattern = patternOfOperation[instances.operation[instance]];
      if (pattern !== Pattern.waitAtBarrier && pattern !== Pattern.waitAtNxN) continue;
      let [lastEnter, firstLeave, hash] = [-Infinity, Infinity, 0];
      const members = instances.membersOf(instance);
      for (const row of members) {
        const call = collectives.call.get(row);
        // The members of a non-blocking collective complete it at different times, so it puts nobody in step.
        const blocks = call !== NONE && calls.enter.get(call) === collectives.posted.get(row);
        lastEnter = Math.max(lastEnter, blocks ? calls.enter.get(call) : Infinity);
        if (blocks) firstLeave = Math.min(firstLeave, calls.leave.get(call));
        hash = (hash + hashOf(locationOf[row])) % 2 ** 52;
      }
      if (lastEnter === Infinity) continue;
      let group = groupByHash.get(hash);
      if (group === undefined) {
        group = timesOfGroup.push([]) - 1;
        groupByHash.set(hash, group);
        for (const row of members) this.groupsOfLocation[locationOf[row]].push(group);
      }
      timesOfGroup[group].push(Math.max(lastEnter, firstLeave));
    }
    return timesOfGroup;
  }
}

/** By location: its barriers and forks. */
function teamTimesOf(trace: Trace, { calls }: Communication, dependencies: Dependencies): number[][] {
  const teamTimes = trace.definitions.locations.map((): number[] => []);
  const barriers = pathsWithRole(trace, 'barrier', 'implicitBarrier');
  for (const [location, times] of barriers.includes(1) ? teamTimes.entries() : []) {
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++)
      if (barriers[calls.path.get(call)]) times.push(calls.leave.get(call));
  }
  for (let row = 0; row < dependencies.length; row++) {
    if (dependencies.kind[row] !== FORK) continue;
    teamTimes[locationOfRow(dependencies, row)].push(dependencies.sourceTime[row]);
    teamTimes[dependencies.sourceLocation[row]].push(dependencies.sourceTime[row]);
  }
  return teamTimes;
}

/** 52 well-mixed bits, so that a sum of them names a set. */
function hashOf(location: LocationIndex): number {
  return (mixBits(location + 1) >>> 0) * 2 ** 20 + (mixBits(~location) >>> 12);
}
