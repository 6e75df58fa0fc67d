import type { Builder } from '../../trace/builder';
import { type Definitions, type LocationIndex, NONE, type Rank, type RegionIndex } from '../../trace/definitions';
import { type LocalDefinitions, Mapping } from './local-definitions';
import type { Otf2Plan } from './prepare';

/** On an inter-communicator, the root's own side names it so. */
export const ROOT_IS_SELF = 0xfffffffe;
export const ROOT_IS_ON_THIS_SIDE = 0xfffffffd;
const UNKNOWN = -2;

/** The regions by their global ids, as far as those are small. With many regions, a Map is several times slower. */
export function regionTable(definitions: Definitions, plan: Otf2Plan): Int32Array {
  const table = new Int32Array(definitions.regions.length).fill(UNKNOWN);
  for (const [id, region] of plan.regions) table[id] = region;
  return table;
}

/** Turns the ids in one location's events into indexes of the trace's definitions. */
export class LocationIds {
  private readonly rank: Rank;
  /** By local id, or negative if only `region` can tell. Every enter and leave needs it. */
  readonly regions: Int32Array;
  /** The last communicator looked up, which is nearly always the next one too. */
  private lastLocalId = UNKNOWN;
  private lastCommunicator = NONE;
  private readonly peerTables = new Map<number, Int32Array>();
  private lastPeerCommunicator = UNKNOWN;
  private lastPeers: Int32Array = new Int32Array(0);

  constructor(
    readonly definitions: Definitions,
    readonly plan: Otf2Plan,
    globalRegions: Int32Array,
    private readonly local: LocalDefinitions,
    location: LocationIndex,
    private readonly builder: Builder,
  ) {
    this.rank = definitions.locations[location].rank;
    this.regions = globalRegions.slice();
    local.forEachMapped(Mapping.region, (id, localId) => {
      this.regions[localId] = globalRegions[id] ?? UNKNOWN;
    });
  }

  /** The entry of one of the plan's maps for a local id. An id that the trace does not define is a defect. */
  find<T>(map: Map<number, T>, mapping: number, localId: number): T | undefined {
    const found = map.get(this.globalId(mapping, localId));
    if (found === undefined && localId !== NONE) this.builder.defect('undefinedReference');
    return found;
  }

  globalId(mapping: number, localId: number): number {
    return this.local.globalId(mapping, localId);
  }

  region(localId: number): RegionIndex {
    const known = localId >>> 0 < this.regions.length ? this.regions[localId] : UNKNOWN;
    return known === UNKNOWN ? this.findRegion(localId) : known;
  }

  communicator(localId: number): number {
    if (localId !== this.lastLocalId) {
      this.lastLocalId = localId;
      this.lastCommunicator = this.find(this.plan.communicators, Mapping.communicator, localId) ?? NONE;
    }
    return this.lastCommunicator;
  }

  team(localId: number): number {
    const id = this.globalId(Mapping.communicator, localId);
    return this.plan.teams.get(id) ?? this.plan.communicators.get(id) ?? NONE;
  }

  window(localId: number): number {
    return this.find(this.plan.windows, Mapping.window, localId) ?? NONE;
  }

  /** What a rank within a communicator stands for: a rank of the run or, among threads, a location. */
  peer(communicator: number, rank: number): number {
    if (communicator !== this.lastPeerCommunicator) this.loadPeers(communicator);
    if (rank >= 0 && rank < this.lastPeers.length) return this.lastPeers[rank];
    return rank === ROOT_IS_SELF && this.definitions.communicators[communicator]?.remoteMembers ? this.rank : NONE;
  }

  private findRegion(localId: number): RegionIndex {
    const region = this.find(this.plan.regions, Mapping.region, localId) ?? this.plan.undefinedRegion;
    if (localId >>> 0 < this.regions.length) this.regions[localId] = region;
    return region;
  }

  private loadPeers(communicator: number): void {
    this.lastPeerCommunicator = communicator;
    this.lastPeers = this.peerTables.get(communicator) ?? this.peersOf(communicator);
    this.peerTables.set(communicator, this.lastPeers);
  }

  private peersOf(communicator: number): Int32Array {
    if (communicator === NONE) return new Int32Array(0);
    const { kind, members, remoteMembers } = this.definitions.communicators[communicator];
    if (kind === 'self') return Int32Array.of(this.rank);
    return (
      this.plan.globalRanks.get(communicator) ??
      (remoteMembers && members.includes(this.rank) ? remoteMembers : members)
    );
  }
}
