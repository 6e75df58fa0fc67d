import { REPLAYED_RANGE } from '../../analysis/efficiency/phases';
import { excerptOf } from '../../convert/excerpt';
import { playback } from '../../convert/playback';
import { warningMarkers } from '../../convert/warning-markers';
import { type Definitions, NONE, type Ticks } from '../../trace/definitions';
import type { EventSource } from '../../trace/event-sink';
import { GrowingTable } from '../../trace/table';
import { Follower } from '../core/program';
import { LaneBuilder } from './lane-builder';
import type { Replay } from './replay';
import { knotSchema, RetimedSink } from './retimed-sink';

/** The measured events at their replayed times. The measured run's markers give way to one for the replayed range. */
export function replayedTrace({ plan, program, run, seconds }: Replay): {
  definitions: Definitions;
  start: Ticks;
  source: EventSource;
} {
  const { communication, changes, origin } = plan;
  const recorded = { ...communication, ...communication.asRecorded };
  const measured = playback(changes.trace, recorded, excerptOf(changes.trace, recorded, {}));
  const duration = Math.round(seconds * changes.trace.definitions.ticksPerSecond);
  const marker = { ...REPLAYED_RANGE, time: changes.range.from, duration, location: NONE };
  const knots = new GrowingTable(knotSchema);
  return {
    definitions: {
      ...changes.trace.definitions,
      expectedRange: null,
      markers: [...warningMarkers(changes.trace), marker],
    },
    start: origin,
    source(location, sink) {
      const follower = new Follower(run.times, program.first[location]);
      knots.length = 0;
      new LaneBuilder(plan, location, follower, (time, endsStop) => {
        const knot = knots.add();
        knots.rows.measured[knot] = time;
        knots.rows.replayed[knot] = origin + follower.now;
        knots.rows.endsStop[knot] = endsStop ? 1 : 0;
      }).build();
      measured(location, new RetimedSink(sink, knots.view(), changes.trace.definitions.regions));
    },
  };
}
