import { criticalPathLayer } from '../../analysis/critical-path/critical-path-layer';
import { defineQuery } from '../../analysis/layer';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { TimeRange } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';

/** The critical path across a range. Of the pieces that end within one `grain` of time, only the first is given. */
export const criticalPathIn = defineQuery({
  needs: { path: criticalPathLayer },
  run({ path }, { range, grain }: { range: TimeRange; grain: number }) {
    const pieces = new GrowingTable({ location: 'i32', start: 'time', end: 'time' });
    // One piece beyond each edge, so that the links to them are drawn.
    let piece = Math.max(0, firstAtLeast(path.end, range.from, 0, path.length) - 1);
    while (piece < path.length) {
      const row = pieces.add();
      pieces.rows.location[row] = path.location[piece];
      pieces.rows.start[row] = path.start[piece];
      pieces.rows.end[row] = path.end[piece];
      if (path.start[piece] > range.to) break;
      const grainEnd = Math.ceil(path.end[piece] / grain) * grain;
      piece = grain > 1 ? firstAbove(path.end, grainEnd, piece + 1, path.length) : piece + 1;
    }
    return pieces.finish();
  },
});
