import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { locationsIn } from '../../trace/scope';
import { Tally, type Unlisted } from './tally';
import type { Window } from './window';

export interface CollectiveMarks {
  /** Each is at the time when its last member arrived. Of many visible members only the first and last are listed. */
  marks: { time: Ticks; members: LocationIndex[] }[];
  unlisted: Unlisted;
}

const MOST_MEMBERS = 128;

/** The collective operations in a window that a visible rank takes part in. */
export const collectivesIn = defineQuery({
  needs: { communication: communicationLayer },
  run(
    { trace, communication: { collectives, instances, instanceOfCollective, instanceTimes } },
    window: Window,
  ): CollectiveMarks {
    const { first, posted } = collectives;
    const [UNSEEN, LEFT_OUT] = [0, -1];
    /** By instance: one more than its place in `marks`. */
    const places = new Int32Array(instances.length);
    const tally = new Tally(window);
    const marks: CollectiveMarks['marks'] = [];
    const place = (instance: number) => {
      const time = instanceTimes.lastEntry[instance];
      return tally.add(marks.length, time, time) ? marks.push({ time, members: [] }) : LEFT_OUT;
    };

    for (const location of locationsIn(trace.definitions, { ranks: window.visible })) {
      const end = first[location + 1];
      // The operation that was posted last before the window may still be waiting for its last member.
      let row = Math.max(first[location], posted.firstAtLeast(window.range.from, first[location], end) - 1);
      for (; row < end && posted.get(row) <= window.range.to; row++) {
        const instance = instanceOfCollective.get(row);
        if (instance === NONE) continue;
        if (places[instance] === UNSEEN) places[instance] = place(instance);
        if (places[instance] === LEFT_OUT) continue;
        const { members } = marks[places[instance] - 1];
        members[Math.min(members.length, MOST_MEMBERS)] = location;
      }
    }
    const { listed, unlisted } = tally.finish();
    return {
      marks: listed
        .map((place) => marks[place])
        .map(({ time, members }) => ({
          time,
          members: members.length > MOST_MEMBERS ? [members[0], members[MOST_MEMBERS]] : members,
        })),
      unlisted,
    };
  },
});
