import type { Window } from '../query/timeline/window';
import { formatCount } from '../text/format';
import { NONE, type Rank, type TimeRange } from '../trace/definitions';
import type { Segment } from './shapes';
import type { Part, Stage } from './stage';

const NARROWEST_BUCKET = 130;

/** The view, widened to whole buckets which stay put while it pans. */
export function bucketsOf(stage: Stage): { range: TimeRange; buckets: number; bucketPixels: number } {
  const { from, to } = stage.request.view.range;
  const ticks = 2 ** Math.ceil(Math.log2(NARROWEST_BUCKET * stage.ticksPerPixel));
  const [first, end] = [Math.floor(from / ticks), Math.ceil(to / ticks)];
  return {
    range: { from: first * ticks, to: end * ticks },
    buckets: end - first,
    bucketPixels: ticks / stage.ticksPerPixel,
  };
}

function visibleRanks({ visibleRows, layout, definitions }: Stage): Rank[] | null {
  // A rank's rows follow each other.
  const ranks: Rank[] = [];
  for (const row of visibleRows) {
    const { rank } = definitions.locations[layout.rows.locations[row]];
    if (rank !== ranks.at(-1)) ranks.push(rank);
  }
  return ranks.length === definitions.processes.length && ranks.every((rank, at) => rank === at) ? null : ranks;
}

function windowOf(stage: Stage, perPixel: number): Window {
  const { range, buckets, bucketPixels } = bucketsOf(stage);
  return {
    range: stage.request.view.range,
    bucketRange: range,
    buckets,
    visible: visibleRanks(stage),
    limit: 2 ** Math.round(Math.log2(bucketPixels * perPixel)),
  };
}

/** A bracket with a count along the bottom edge, for each run of buckets that is too dense to draw. */
function drawBundles(
  stage: Stage,
  { bucketRange: range, bundled }: { bucketRange: TimeRange; bundled: Int32Array },
  nouns: [singular: string, plural?: string],
  lift: number,
) {
  const { palette, request, shapes, layout } = stage;
  const y = Math.min(request.height - 11, layout.fullHeight - layout.scroll + 34) - lift;
  const edge = (bucket: number) => stage.x(range.from + ((range.to - range.from) * bucket) / bundled.length);
  for (let first = 0, end = 0; first < bundled.length; first = end + 1) {
    let count = 0;
    for (end = first; bundled[end] > 0; end++) count += bundled[end];
    const [left, right] = [Math.max(0, edge(first)) + 3, Math.min(request.width, edge(end)) - 3];
    if (count === 0 || right < -3 || left > request.width + 3) continue;
    const stroke = { colour: palette.message, width: 1, opacity: 0.7 };
    shapes.line([left, y, right, y], stroke);
    for (const x of [left, right]) shapes.line([x, y - 4, x, y + 4], stroke);
    stage.pill(formatCount(count, ...nouns), (left + right) / 2, y, palette.text, palette.background);
  }
}

export const messages: Part = (stage) => {
  const { view, height } = stage.request;
  if (!view.overlays.messages) return;
  const { layout, palette, shapes, legend } = stage;
  const ranks = view.ranks && [...view.ranks, ...view.pinned];
  const rowsThatTell = Math.min(stage.visibleRows.length, height / 10);
  const window = windowOf(stage, Math.max(0.25, Math.min(2.5, rowsThatTell / 7)));
  const answer = stage.lookup.latestAnswer('arrowsIn', { ...window, ranks, filter: view.messageFilter });
  if (!answer) return;
  return () => {
    const { length, from, to, start, end, send, inferred } = answer.arrows;
    const pixelsEach = (stage.request.width * Math.max(4, rowsThatTell)) / Math.max(1, length);
    // They step back behind a trail.
    const opacity = Math.max(0.22, Math.min(stage.request.trail ? 0.3 : 0.85, pixelsEach / 110));
    const head = Math.max(3.5, Math.min(7, layout.rowHeight / 3, pixelsEach / 5));
    const hasStreams = stage.definitions.locations.some(({ kind }) => kind === 'stream');
    const nouns: [string, string?] = hasStreams ? ['message or launch', 'messages and launches'] : ['message'];
    const seen = { plain: false, backwards: false, inferred: false };
    for (let arrow = 0; arrow < length; arrow++) {
      const isBackwards = end[arrow] < start[arrow];
      const segment: Segment = [
        stage.x(start[arrow]),
        layout.yOf(from[arrow]),
        stage.x(end[arrow]),
        layout.yOf(to[arrow]),
      ];
      const stroke = isBackwards
        ? { colour: palette.backwards, width: 1.5 }
        : { colour: palette.message, width: 1, opacity };
      const drawn = shapes.arrow(segment, { ...stroke, dashed: inferred[arrow] > 0 }, head);
      if (!drawn) continue;
      seen[isBackwards ? 'backwards' : inferred[arrow] ? 'inferred' : 'plain'] = true;
      const [x0, y0, x1, y1] = drawn;
      if (send[arrow] !== NONE)
        stage.targets.push({
          x0,
          y0,
          x1,
          y1,
          selection: { kind: 'message', location: from[arrow], send: send[arrow] },
        });
    }
    if (seen.plain)
      legend.push({ label: hasStreams ? 'Message or launch' : 'Message', colour: palette.message, symbol: 'line' });
    if (seen.inferred) legend.push({ label: 'Inferred message', colour: palette.message, symbol: 'dashed' });
    if (seen.backwards) legend.push({ label: 'Received before sent', colour: palette.backwards, symbol: 'line' });
    drawBundles(stage, answer, nouns, 0);
  };
};

export const collectives: Part = (stage) => {
  if (!stage.request.view.overlays.collectives) return;
  const answer = stage.lookup.latestAnswer('collectivesIn', windowOf(stage, 1 / 14));
  if (!answer) return;
  const { layout, palette, shapes } = stage;
  return () => {
    let isAnyDrawn = false;
    for (const { time, members } of answer.marks) {
      const x = stage.x(time);
      const heights = members.map((location) => layout.yOf(location)).filter(Number.isFinite);
      if (x < 0 || x > stage.request.width || heights.length === 0) continue;
      isAnyDrawn = true;
      shapes.line([x, Math.min(...heights), x, Math.max(...heights)], {
        colour: palette.collective,
        width: 1.25,
        dashed: true,
      });
      if (layout.rowHeight >= 8) for (const y of heights) shapes.dot(x, y, { colour: palette.collective, width: 4.5 });
    }
    if (isAnyDrawn) stage.legend.push({ label: 'Collective', colour: palette.collective, symbol: 'dashed' });
    drawBundles(stage, answer, ['collective'], 21);
  };
};
