import { sumOf } from '../base/lists';
import { stretchSchema } from '../query/timeline/mark-schemas';
import type { Stretches } from '../query/timeline/path-marks';
import { bucketsIn } from '../query/timeline/window';
import type { LocationIndex } from '../trace/definitions';
import { reorderedTable } from '../trace/table';
import { footOf } from './bands';
import { bucketsAround, NARROWEST_BUCKET } from './buckets';
import type { Segment } from './shapes';
import type { Part, Stage } from './stage';

/** With fewer pixels for each change of row, the hops would be a scribble. */
const PIXELS_PER_HOP = 24;
const NARROWEST_GRAIN = 6;
const REACH_OF_LINE = 2;
const SHADES = 8;
const WIDTH_OVER_CALLS = 2;
/** A wider line would be all that one sees of a straggler. */
const WIDTH_UNDER_THIN_ROW = 1;
const MOST_SHARES = 128;

/** From this height on, a row can spare some of it for a line with a pale edge. */
const LOWEST_CROSSED_ROW = 16;

/** As a line, it runs low in a row, clear of the names. As shares, or in a low row, it runs under the calls. */
function trackOf({ layout }: Stage, location: LocationIndex, isExact: boolean) {
  const height = layout.heightOf(layout.rows.rowOf[location]);
  const { path, gap } = footOf(height, !isExact);
  const bottom = Math.round(layout.yOf(location, 1));
  if (gap === 0) {
    const top = height < 1 ? Math.floor(layout.yOf(location)) + 1 : bottom - (height >= 3 ? 1 : 0);
    return { y: top + WIDTH_UNDER_THIN_ROW / 2, width: WIDTH_UNDER_THIN_ROW, isThin: true, crosses: false };
  }
  const width = path || (height >= 40 ? 3 : WIDTH_OVER_CALLS);
  const crosses = !path && height >= LOWEST_CROSSED_ROW;
  const lift = path ? 0 : crosses ? 2 : -gap;
  return { y: bottom - gap - lift - width / 2, width, isThin: false, crosses };
}

function listShares(stage: Stage, { length, location, start, end, share }: Stretches): void {
  const { from, to } = stage.request.view.range;
  const ticks = new Map<LocationIndex, number>();
  for (let at = 0; at < length; at++) {
    const within = (Math.min(to, end[at]) - Math.max(from, start[at])) * share[at];
    if (within > 0) ticks.set(location[at], (ticks.get(location[at]) ?? 0) + within);
  }
  const total = sumOf([...ticks.values()]);
  const largest = [...ticks].sort((a, b) => b[1] - a[1]).slice(0, MOST_SHARES);
  stage.pathShares.push(...largest.map(([location, own]) => ({ location, share: own / total })));
}

/** The stays of the path in view if it `isExact`, or else its shares. */
export function pathMarksOf(stage: Stage): { stretches: Stretches; isExact: boolean } | undefined {
  const { view } = stage.request;
  const { width } = stage.screen;
  if (!view.overlays.criticalPath) return undefined;
  const { bucketPixels, ...window } = bucketsAround(view.range, width);
  const mostHops = 2 ** Math.ceil(Math.log2((width + 4 * NARROWEST_BUCKET) / PIXELS_PER_HOP));
  const answer = stage.lookup.latestAnswer('criticalPathIn', {
    ...window,
    grain: 2 ** Math.ceil(Math.log2((NARROWEST_GRAIN * (view.range.to - view.range.from)) / width)),
    mostHops,
  });
  if (!answer) return undefined;
  const [first, last] = bucketsIn(answer, view.range);
  const hops = answer.hops.subarray(first, last + 1);
  const isExact = sumOf(hops) <= Math.min(mostHops, hops.length * Math.round(bucketPixels / PIXELS_PER_HOP));
  const all = isExact ? answer.stays : answer.shares;
  // A stay beyond each edge too, so that the hops to them are drawn.
  const reach = Number(isExact);
  const inView = Array.from({ length: all.length }, (_, at) => at).filter(
    (at) =>
      all.end[Math.min(all.length - 1, at + reach)] >= view.range.from &&
      all.start[Math.max(0, at - reach)] <= view.range.to,
  );
  return { stretches: reorderedTable(stretchSchema, all, inView), isExact };
}

export const criticalPath: Part = (stage) => {
  const { width } = stage.request;
  const answer = pathMarksOf(stage);
  if (!answer?.stretches.length) return;
  const { palette, shapes } = stage;
  const colour = palette.criticalPath;
  return () => {
    const { length, location, start, end, share } = answer.stretches;
    const tracks = Array.from({ length }, (_, at) => trackOf(stage, location[at], answer.isExact));
    for (let at = 1; at < length && answer.isExact; at++) {
      const hop: Segment = [stage.x(end[at - 1]), tracks[at - 1].y, stage.x(start[at]), tracks[at].y];
      shapes.line(hop, { colour, width: 1, opacity: 0.7 });
    }
    // Sorted by shade, so that a figure needs few paths.
    for (const at of [...tracks.keys()].sort((a, b) => share[a] - share[b])) {
      const { y, width: weight, isThin, crosses } = tracks[at];
      const [x0, x1, opacity] = [stage.x(start[at]), stage.x(end[at]), Math.round(share[at] * SHADES) / SHADES];
      if (opacity === 0 || x1 < 0 || x0 > width) continue;
      if (crosses) shapes.bar([x0, y, x1, y], { colour: palette.background, width: weight + 2, opacity: 0.55 });
      shapes.bar([x0, y, x1, y], { colour, width: weight, opacity });
      if (isThin && opacity === 1)
        stage.targets.push({
          x0,
          y0: y,
          x1,
          y1: y,
          reach: REACH_OF_LINE,
          subject: { kind: 'row', location: location[at] },
        });
    }
    listShares(stage, answer.stretches);
    stage.legend.push({
      label: answer.isExact ? 'Critical path' : 'Share of the critical path',
      colour,
      symbol: 'bold',
    });
  };
};
