import { firstAtLeast } from '../../base/sorted';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import type { CollectiveIndex } from '../../trace/tables';
import { defineLayer } from '../layer';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { promisedFlows } from '../matching/data-flow';
import type { InstanceIndex } from '../matching/instances';
import { MemberRoles, type MemberSummary, Side } from './member-summary';

/** A member of a collective, as its row, and when it entered. */
export interface Awaited {
  member: CollectiveIndex;
  entry: Ticks;
}

const awaitedSchema = { row: 'i32', member: 'i32', entry: 'f64' } as const;

/** Whom some rows of `collectives` awaited, in the order of those rows. For what no summary of an instance can say. */
export type AwaitedList = Table<typeof awaitedSchema>;

export class AwaitedListBuilder {
  private readonly table = new GrowingTable(awaitedSchema);

  add(row: CollectiveIndex, member: CollectiveIndex, entry: Ticks): void {
    const at = this.table.add();
    const { rows } = this.table;
    rows.row[at] = row;
    rows.member[at] = member;
    rows.entry[at] = entry;
  }

  finish(): AwaitedList {
    const { rows, length } = this.table;
    const order = new Int32Array(length).map((_, at) => at).sort((a, b) => rows.row[a] - rows.row[b]);
    return reorderedTable(awaitedSchema, rows, order);
  }
}

export function awaitedIn(list: AwaitedList, row: CollectiveIndex): Awaited | null {
  const at = firstAtLeast(list.row, row);
  return at < list.length && list.row[at] === row ? { member: list.member[at], entry: list.entry[at] } : null;
}

/** In a scan, each member needs those before it. Only the members that one of them entered after are listed. */
export const scanCausesLayer = defineLayer({
  name: 'scanCauses',
  needs: { communication: communicationLayer },
  compute({ communication: { calls, collectives, instances } }): AwaitedList {
    const list = new AwaitedListBuilder();
    for (let instance = 0; instance < instances.length; instance++) {
      if (promisedFlows[instances.operation[instance]] !== 'prefix' || instances.sizeOf(instance) < 2) continue;
      let [latest, entry] = [NONE, -Infinity];
      for (const row of instances.membersOf(instance)) {
        const posted = collectives.posted.get(row);
        if (posted > entry || (posted === entry && row < latest)) [latest, entry] = [row, posted];
        if (entry > calls.enter.get(collectives.call.get(row))) list.add(row, latest, entry);
      }
    }
    return list.finish();
  },
});

/** The member of a collective that MPI says another had to wait for. */
export class NeededMembers {
  private readonly roles: MemberRoles;

  constructor(
    private readonly communication: Communication,
    definitions: Definitions,
    private readonly summary: MemberSummary,
    private readonly scans: AwaitedList,
  ) {
    this.roles = new MemberRoles(communication, definitions);
  }

  of(row: CollectiveIndex, instance: InstanceIndex, rank: Rank): Awaited | null {
    const { roles, summary } = this;
    const { instances } = this.communication;
    const flow = promisedFlows[instances.operation[instance]];
    if (!flow || instances.sizeOf(instance) < 2) return null;
    if (flow === 'prefix') return awaitedIn(this.scans, row);
    const side = roles.sideOf(row, rank);
    const member = (side === Side.local ? summary.remoteGiver : summary.giver)[instance];
    if (member === NONE || !roles.needs(row, instance, rank, side)) return null;
    return { member, entry: (side === Side.local ? summary.remoteGiverEntry : summary.giverEntry)[instance] };
  }
}
