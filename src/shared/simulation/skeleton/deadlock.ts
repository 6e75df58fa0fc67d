import { formatCount, formatSeconds } from '../../text/format';
import type { Rank } from '../../trace/definitions';
import { RequestKind } from '../../trace/tables';
import { flowOfOperation } from '../collectives';
import type { Follower } from '../core/program';
import type { Observer, Pending } from './observer';

const MOST_LISTED = 6;

/** Follows a rank to the place where it is stuck, and notes the collectives that it got into before. */
export class StuckRank implements Observer {
  blocked: (Pending & { region: number; time: number }) | null = null;
  readonly entered = new Map<number, number>();
  private region = 0;

  constructor(
    private readonly follower: Follower,
    private readonly stuckAt: number,
  ) {}

  enter(region: number): void {
    this.region = region;
  }

  leave(): void {}

  begin({ kind, group }: Pending): void {
    if (kind === RequestKind.collective && !this.blocked)
      this.entered.set(group.index, (this.entered.get(group.index) ?? 0) + 1);
  }

  block(operation: Pending): void {
    if (this.follower.operation === this.stuckAt)
      this.blocked = { ...operation, region: this.region, time: this.follower.now };
  }

  complete(): void {}
}

/** The rank that a stuck one needs. */
function culpritOf(ranks: StuckRank[], { kind, peer, tag, group, signal }: Pending): Rank {
  if (kind !== RequestKind.collective || flowOfOperation[tag] === 'fromRoot') return peer;
  const count = group.collectives.filter((collective) => collective.signal <= signal).length;
  return group.members.find((member) => (ranks[member].entered.get(group.index) ?? 0) < count) ?? peer;
}

/** Follows the waiting from one stuck rank until it closes a circle, or reaches a rank that has finished. */
export function describeDeadlock(ranks: StuckRank[], regionNames: string[]): string {
  const chain = new Map<Rank, string>();
  let rank = ranks.findIndex(({ blocked }) => blocked);
  let time = 0;
  for (let blocked = ranks[rank]?.blocked; blocked && !chain.has(rank); blocked = ranks[rank]?.blocked) {
    const culprit = culpritOf(ranks, blocked);
    const what = [`receive a message with tag ${blocked.tag}`, `send a message with tag ${blocked.tag}`, 'join'][
      blocked.kind
    ];
    chain.set(rank, `rank ${rank} waits in ${regionNames[blocked.region]} for rank ${culprit} to ${what}`);
    time = Math.max(time, blocked.time);
    rank = culprit;
  }
  const isCircle = chain.has(rank);
  const links = [...chain.values()].slice(isCircle ? [...chain.keys()].indexOf(rank) : -MOST_LISTED);
  const more = links.length > MOST_LISTED ? `; and so on, in a circle of ${links.length} ranks` : '';
  const stuck = formatCount(ranks.filter(({ blocked }) => blocked).length, 'rank');
  const ending = isCircle ? more : `; rank ${rank} has finished`;
  return `Deadlock of ${stuck} after ${formatSeconds(time)}: ${links.slice(0, MOST_LISTED).join('; ')}${ending}.`;
}
