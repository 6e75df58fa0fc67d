import { firstAbove } from '../../base/sorted';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { DoubleColumn } from '../../trace/paged-column';
import { type CollectiveIndex, collectiveOperations } from '../../trace/tables';
import { definePartedLayer, type Input } from '../layer';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { promisedFlows } from '../matching/data-flow';
import { gridNeighbours } from '../matching/grid-neighbours';
import { NEIGHBOURS } from '../matching/infer-collectives';
import type { InstanceIndex } from '../matching/instances';
import { latestEntryFor, releases, SHORTEST_WAIT_SECONDS } from './evidence';
import { type MemberSummary, memberSummaryLayer } from './member-summary';
import {
  type Awaited,
  type AwaitedList,
  AwaitedListBuilder,
  awaitedIn,
  NeededMembers,
  scanCausesLayer,
} from './needed-members';

/** Among many ranks, one always enters just before another leaves. So a stay must also be this many transfers long. */
const LEAST_STAY_PER_TRANSFER = 2;

/** An Allgatherv with MPI_IN_PLACE has no bytes sent, just like one to which a member gives nothing. */
const isSettledByMpi = promisedFlows.map(
  (flow, operation) => flow === 'allToAll' && collectiveOperations[operation] !== 'allgatherv',
);

export const lateMemberNeeds = {
  communication: communicationLayer,
  members: memberSummaryLayer,
  scans: scanCausesLayer,
};

/**
 * The member that another was held up by, beyond the one that MPI says it `needed`. The trace does not record how the
 * library moved the data, so the times must show it:
 *
 *     this member     enter ░░░░░░░░░░░░░░░░░░── leave
 *     late member                       enter ──── leave
 *
 * The late member is the last to enter before this one leaves. That is no chance if nobody left before it came, or if
 * it is the root or a neighbour in the grid. Otherwise this member must have stayed far longer than the data takes,
 * and have left sooner after that entry than it had waited for it.
 */
export class LateMembers {
  readonly needed: NeededMembers;
  private readonly communication: Communication;
  private readonly definitions: Definitions;
  private readonly summary: MemberSummary;
  private readonly shortest: Ticks;
  private neighbours?: Rank[][];

  constructor({ trace: { definitions }, communication, members, scans }: Input<typeof lateMemberNeeds>) {
    this.needed = new NeededMembers(communication, definitions, members, scans);
    this.communication = communication;
    this.definitions = definitions;
    this.summary = members;
    this.shortest = SHORTEST_WAIT_SECONDS * definitions.ticksPerSecond;
  }

  /** `listed` is the result of `lateMembersLayer`. */
  of(row: CollectiveIndex, instance: InstanceIndex, rank: Rank, listed: AwaitedList): Awaited | null {
    if (!this.mayBeHeldUp(row, instance, rank)) return null;
    const { last, lastEntry } = this.summary;
    return this.leftEarly(instance) ? awaitedIn(listed, row) : { member: last[instance], entry: lastEntry[instance] };
  }

  /** Whether some member left before the last came. */
  leftEarly(instance: InstanceIndex): boolean {
    return this.summary.lastEntry[instance] >= this.summary.leastLatestEntry[instance];
  }

  mayBeHeldUp(row: CollectiveIndex, instance: InstanceIndex, rank: Rank): boolean {
    const { collectives, instances } = this.communication;
    if (isSettledByMpi[instances.operation[instance]] || instances.sizeOf(instance) < 2) return false;
    if (collectives.call.get(row) === NONE) return false;
    const until = Math.min(collectives.time.get(row), this.summary.lastEntry[instance]);
    return until - this.freeAt(row, instance, rank) > this.shortest;
  }

  /** For an instance that some member left early, which takes the entries of all. */
  list(instance: InstanceIndex, into: AwaitedListBuilder): void {
    const { collectives, instances } = this.communication;
    const { posted, time, root } = collectives;
    const [members, ranks] = [instances.membersOf(instance), instances.ranksOf(instance)];
    const rowOfRank = new Map<Rank, CollectiveIndex>();
    for (const [member, row] of members.entries()) rowOfRank.set(ranks[member], row);
    const isInGrid = instances.operation[instance] === NEIGHBOURS;
    this.neighbours ??= isInGrid ? gridNeighbours(this.definitions) : undefined;
    // The last member waits for nobody, so its stay is the time that the data takes.
    const last = this.summary.last[instance];
    const longestTransfer = LEAST_STAY_PER_TRANSFER * (time.get(last) - posted.get(last));
    let lastToEnterBy: ((time: Ticks) => CollectiveIndex) | undefined;
    for (const [member, row] of members.entries()) {
      const rank = ranks[member];
      if (!this.mayBeHeldUp(row, instance, rank)) continue;
      const [free, latestEntry] = [this.freeAt(row, instance, rank), latestEntryFor(collectives, row)];
      const explains = (other: CollectiveIndex) => releases(posted.get(other), free, time.get(row));
      let late = NONE;
      for (const partner of isInGrid && this.neighbours ? this.neighbours[rank] : [root.get(row)]) {
        const other = rowOfRank.get(partner) ?? NONE;
        if (posted.get(other) < latestEntry && posted.get(other) > (late === NONE ? free : posted.get(late)))
          late = other;
      }
      if (time.get(row) - free > longestTransfer && !(isInGrid && late !== NONE && explains(late))) {
        lastToEnterBy ??= entryOrder(members, posted);
        const latest = lastToEnterBy(latestEntry);
        if (explains(latest) && (late === NONE || posted.get(latest) > posted.get(late))) late = latest;
      }
      if (late !== NONE && posted.get(late) - free > this.shortest) into.add(row, late, posted.get(late));
    }
  }

  private freeAt(row: CollectiveIndex, instance: InstanceIndex, rank: Rank): Ticks {
    const { calls, collectives } = this.communication;
    const needed = this.needed.of(row, instance, rank);
    return Math.max(calls.enter.get(collectives.call.get(row)), needed ? needed.entry : -Infinity);
  }
}

/** Finds the member that entered last up to a time. Of those that entered together, that is the lowest. */
function entryOrder(members: Int32Array, posted: DoubleColumn): (time: Ticks) => CollectiveIndex {
  const entries = new Float64Array(members.length).map((_, member) => posted.get(members[member])).sort();
  const rows = new Int32Array(members.length).fill(NONE);
  for (const row of members) {
    const place = firstAbove(entries, posted.get(row)) - 1;
    if (rows[place] === NONE || row < rows[place]) rows[place] = row;
  }
  return (time) => rows[firstAbove(entries, time) - 1];
}

/** The late members that the summary cannot name. The parts find the instances that may have any. */
export const lateMembersLayer = definePartedLayer({
  name: 'lateMembers',
  needs: lateMemberNeeds,
  computePart(input, part) {
    const { collectives, instanceOfCollective } = input.communication;
    const late = new LateMembers(input);
    const doubtful = new Set<InstanceIndex>();
    for (let location = part.firstLocation; location < part.endLocation; location++) {
      const { rank } = input.trace.definitions.locations[location];
      for (let row = collectives.first[location], end = collectives.first[location + 1]; row < end; row++) {
        const instance = instanceOfCollective.get(row);
        if (instance !== NONE && late.leftEarly(instance) && late.mayBeHeldUp(row, instance, rank))
          doubtful.add(instance);
      }
    }
    return Int32Array.from(doubtful);
  },
  join(parts, input): AwaitedList {
    const isDoubtful = new Uint8Array(input.communication.instances.length);
    for (const doubtful of parts) for (const instance of doubtful) isDoubtful[instance] = 1;
    const late = new LateMembers(input);
    const list = new AwaitedListBuilder();
    for (let instance = 0; instance < isDoubtful.length; instance++)
      if (isDoubtful[instance]) late.list(instance, list);
    return list.finish();
  },
});
