import { groupBy } from '../../base/lists';
import type { RankNumber } from '../../trace/definitions';
import type { ProfiledProcess } from '../gpu/profiled-file';
import { type Track, type UnsortedTrace, WORLD } from '../sorting/unsorted-trace';
import { ofThread, type Tables } from './tables';

export interface MpiCommunicator {
  index: number;
  /** A thread of each member that the trace holds, by its rank in the communicator. */
  members: Map<number, Track>;
}

/** One rank's view of a communicator. Its handle may stand for another one later. */
interface Creation {
  rank: RankNumber;
  time: number;
  handle: number;
  localRank: number;
  size: number;
  /** The same on all members. */
  id: string;
}

const columns = {
  rank: 'rank',
  time: 'timestamp',
  handle: 'commHandle',
  parent: 'parentHandle',
  localRank: 'localRank',
  size: 'size',
  root: 'groupRoot',
  idOfRoot: { text: 'groupRootUid' },
  uid: { text: 'commUid' },
};

/** Finds the communicators that the ranks' own handles stand for. */
export class MpiCommunicators {
  private readonly world: MpiCommunicator = { index: WORLD, members: new Map() };
  private readonly creations: Creation[] = [];
  /** By rank and handle, latest first. */
  private readonly uses = new Map<string, { time: number; communicator: MpiCommunicator }[]>();
  /** By rank: its handle of MPI_COMM_WORLD, if the file does not list that. */
  private readonly worldHandles = new Map<RankNumber | null, number>();
  private unknown?: MpiCommunicator;

  constructor(private readonly unsorted: UnsortedTrace) {}

  /** For all files, before `join`. */
  readRanks(tables: Tables): void {
    const { file } = tables;
    for (const { pid, tid, rank } of tables.rows('MPI_RANKS', { ...ofThread, rank: 'rank' })) {
      if (!(Number.isInteger(rank) && rank >= 0)) continue;
      const process = file.process(pid ?? 0);
      if (process.rankNumber === null)
        this.world.members.set(rank, Object.assign(process.thread(tid ?? 0), { isKept: true }));
      process.rankNumber = rank;
    }
    const rows = [...tables.rows('MPI_COMMUNICATORS', columns)];
    const listed = new Set(rows.map(({ rank, handle }) => `${rank} ${handle}`));
    for (const row of rows) {
      const { rank, parent, size } = row;
      if (Number.isInteger(size)) file.jobSize = Math.max(file.jobSize, size);
      if (parent && size > 1 && !listed.has(`${rank} ${parent}`)) this.worldHandles.set(rank, parent);
      this.creations.push({ ...row, id: row.uid ?? `${row.root} ${row.idOfRoot} ${size}` });
    }
  }

  join(): void {
    const { world, uses } = this;
    for (const [number, creations] of groupBy(this.creations, ({ id }) => id).entries()) {
      const present = creations
        .filter(({ rank }) => world.members.has(rank))
        .sort((one, other) => one.localRank - other.localRank);
      const members = new Map(present.map(({ rank, localRank }) => [localRank, world.members.get(rank) as Track]));
      const size = Number.isInteger(creations[0].size) ? creations[0].size : undefined;
      const index = this.unsorted.addCommunicator(`Communicator ${number + 1}`, [...new Set(members.values())], size);
      for (const { rank, handle, time } of present)
        uses.set(`${rank} ${handle}`, [
          ...(uses.get(`${rank} ${handle}`) ?? []),
          { time, communicator: { index, members } },
        ]);
    }
    for (const own of uses.values()) own.sort((one, other) => other.time - one.time);
  }

  /**
   * Of the handles whose creation is not recorded, the first that a rank uses is taken for MPI_COMM_WORLD. The others
   * give a communicator without members, whose operations match nothing.
   */
  of({ rankNumber }: ProfiledProcess, handle: number | null, time: number): MpiCommunicator {
    const uses = this.uses.get(`${rankNumber} ${handle}`);
    if (uses) return (uses.find((use) => use.time <= time) ?? uses[uses.length - 1]).communicator;
    if (handle !== null && !this.worldHandles.has(rankNumber)) this.worldHandles.set(rankNumber, handle);
    if (handle !== null && this.worldHandles.get(rankNumber) === handle) return this.world;
    this.unknown ??= {
      index: this.unsorted.addCommunicator('Communicators that are not recorded', []),
      members: new Map(),
    };
    return this.unknown;
  }
}
