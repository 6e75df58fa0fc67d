import type { Trace } from '../../index/trace';
import type { LocationIndex } from '../../trace/definitions';
import { defineView } from '../layer';
import type { Tables } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { patternOfOperation } from './collective-waits';
import { distanceBetween, type Placement, placementOf, spanOf } from './placement';
import type { WaitIndex } from './waits';
import { Pattern, patternSet, type Waits, waitPatterns } from './waits';

const isCollectiveAsWhole = waitPatterns.map((_, pattern) => patternOfOperation.includes(pattern));
const isWindowCollective = patternSet('waitAtFence', 'waitAtWindowCreate', 'waitAtWindowFree');

/**
 * How far a wait reaches, as an index into `distances`: between the two ranks, or across the communicator of a
 * collective. It is 0 where the trace has no placement.
 */
export class WaitDistances {
  private readonly placement: Placement | null;
  readonly ofAllRanks: number;
  private readonly byCommunicator: number[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly tables: Tables,
  ) {
    const placement = placementOf(trace.definitions);
    this.ofAllRanks = placement ? spanOf(placement, [...trace.definitions.processes.keys()]) : 0;
    this.placement = this.ofAllRanks > 0 ? placement : null;
  }

  ofCommunicator(communicator: number): number {
    const { members, remoteMembers = [] } = this.trace.definitions.communicators[communicator] ?? {};
    if (!this.placement || !members) return 0;
    this.byCommunicator[communicator] ??= spanOf(this.placement, [...members, ...remoteMembers]);
    return this.byCommunicator[communicator];
  }

  ofWait(waits: Waits, wait: WaitIndex, location: LocationIndex): number {
    if (!this.placement) return 0;
    const { locations, windows } = this.trace.definitions;
    const pattern = waits.pattern.get(wait);
    const operation = waits.operation.get(wait);
    if (pattern === Pattern.waitAtFinalize) return this.ofAllRanks;
    if (isCollectiveAsWhole[pattern]) return this.ofCommunicator(this.tables.collectives.communicator.get(operation));
    if (isWindowCollective[pattern])
      return this.ofCommunicator(windows[this.tables.records.subject.get(operation)].communicator);
    return distanceBetween(this.placement, locations[location].rank, locations[waits.causeLocation.get(wait)].rank);
  }
}

/** A view, so that not every part works out where all ranks ran. */
export const waitDistancesLayer = defineView({
  name: 'waitDistances',
  needs: { communication: communicationLayer },
  compute: ({ trace, communication }) => new WaitDistances(trace, communication),
});
