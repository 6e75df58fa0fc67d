import { NONE } from '../../trace/definitions';
import { NumberMap } from '../bytes/number-map';
import { Flag, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import type { Meaning, Meanings } from './meanings';

/** Even if a phase is named like a call of a runtime. */
const DECLARED = { paradigm: 'user', role: 'function' } as const;

/**
 * The phases that a program marks with an event type of its own, whose values have names. Each lasts until the next
 * value of its type, and 0 is none. They need not nest with calls or with each other, so each type gets a lane.
 */
export class Phases {
  /** By type: the lane's id by the thread's, and the region by value. */
  private readonly types = new Map<Meaning, { lanes: NumberMap; regions: NumberMap }>();
  /** The lanes whose last value is not 0. */
  private readonly open = new Set<Track>();

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly meanings: Meanings,
  ) {}

  add(thread: Track, time: number, meaning: Meaning, value: number): void {
    const { unsorted, meanings } = this;
    const { type } = meaning;
    if (!this.types.has(meaning)) this.types.set(meaning, { lanes: new NumberMap(), regions: new NumberMap() });
    const { lanes, regions } = this.types.get(meaning) as { lanes: NumberMap; regions: NumberMap };
    if (lanes.get(thread.id) === NONE) lanes.set(thread.id, unsorted.addLane(thread, meanings.nameOfType(type)).id);
    const lane = unsorted.tracks[lanes.get(thread.id)];
    if (value === 0) {
      if (this.open.delete(lane)) unsorted.spool.add(lane, time, Kind.reset, 0, 0, 0, 0, 0);
      return;
    }
    if (regions.get(value) === NONE) regions.set(value, unsorted.region(meanings.nameOfValue(type, value), DECLARED));
    unsorted.spool.add(lane, time, Kind.enter, 0, regions.get(value), 1, Flag.replaces | Flag.openEnded, 0);
    this.open.add(lane);
  }

  finish(end: number): void {
    for (const lane of this.open) this.unsorted.spool.add(lane, end, Kind.reset, 0, 0, 0, 0, 0);
  }
}
