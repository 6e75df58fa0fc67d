import type { RowStorage, StoredRows } from '../../index/stored-rows';
import type { Rank, Ticks } from '../../trace/definitions';
import { entriesAndExits } from '../matching/instance-times';
import type { Part } from '../parts';
import type { HappenedBefore, Links, OrderVisitor } from './happened-before';
import { alignedTime, type LinearCorrections } from './offsets';

/** Receives and ends of collectives that are older than what they needed. `worst` and `total` are ticks. */
export interface Violations {
  count: number;
  worst: number;
  total: number;
}

/** What a part found in its messages, and its last source and first arrival in each collective. */
export interface PartViolations {
  found: Violations;
  collectives: StoredRows;
}

/** Counts on the clocks of the relation, with `lines` added. */
export class ViolationCounter implements OrderVisitor {
  private readonly found: Violations = { count: 0, worst: 0, total: 0 };
  private latest = -Infinity;

  constructor(
    private readonly relation: HappenedBefore,
    private readonly lines: LinearCorrections,
    private readonly storage: RowStorage,
  ) {}

  ofPart(part: Part): PartViolations {
    const { relation, lines } = this;
    const { locations } = relation.definitions;
    const { posted, time } = relation.communication.collectives;
    for (let location = part.firstLocation; location < part.endLocation; location++)
      this.addMessages(locations[location].rank, relation.linksOf(location, 'receives'));
    const collectives = entriesAndExits.ofPart(
      relation.communication,
      part,
      this.storage,
      (into, at, row, instance, location) => {
        const { rank } = locations[location];
        const flow = relation.flowOf(row, instance);
        into.lastEntry[at] =
          flow && relation.isSource(row, rank, flow) ? alignedTime(lines, rank, posted.get(row)) : -Infinity;
        into.firstExit[at] =
          flow && relation.isArrival(row, rank, flow) ? alignedTime(lines, rank, time.get(row)) : Infinity;
      },
    );
    return { found: this.found, collectives };
  }

  /** Only a collective in which some arrival precedes some source is read member by member. */
  join(parts: PartViolations[]): Violations {
    const { relation, found } = this;
    for (const part of parts) {
      found.count += part.found.count;
      found.total += part.found.total;
      found.worst = Math.max(found.worst, part.found.worst);
    }
    const summaries = parts.map(({ collectives }) => collectives);
    const { length, lastEntry, firstExit } = entriesAndExits.join(summaries, relation.communication, this.storage);
    for (let instance = 0; instance < length; instance++) {
      this.latest = -Infinity;
      if (lastEntry[instance] > firstExit[instance]) relation.visit(instance, this);
    }
    return found;
  }

  source(rank: Rank, time: Ticks): void {
    this.latest = Math.max(this.latest, alignedTime(this.lines, rank, time));
  }

  arrival(rank: Rank, time: Ticks): void {
    this.add(this.latest - alignedTime(this.lines, rank, time));
  }

  private addMessages(rank: Rank, { length, time, peer, peerTime }: Links): void {
    const { lines } = this;
    for (let link = 0; link < length; link++)
      this.add(alignedTime(lines, peer[link], peerTime[link]) - alignedTime(lines, rank, time[link]));
  }

  private add(early: Ticks): void {
    if (early <= 0) return;
    this.found.count++;
    this.found.total += early;
    this.found.worst = Math.max(this.found.worst, early);
  }
}
