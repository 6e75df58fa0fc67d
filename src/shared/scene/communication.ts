import { clamp } from '../base/numbers';
import { arrowSchema } from '../query/timeline/mark-schemas';
import type { Window } from '../query/timeline/window';
import { formatCount } from '../text/format';
import { NONE, type Rank } from '../trace/definitions';
import { reorderedTable } from '../trace/table';
import { inkOfArrows, roomOfArrows } from './arrow-room';
import { type Bundle, bucketsAround, sortOut } from './buckets';
import type { Segment } from './shapes';
import type { Part, Stage } from './stage';

/** Fainter arrows lie so close that they would take the clicks from the calls under them. */
const FAINTEST_TARGET = 0.7;
const REACH_OF_ARROW = 2;
const ROOM_OF_FIRM_ARROW = 110;
/** The share of the picture that arrows may blacken. */
const MOST_INK = 0.04;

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
  const { bucketPixels, ...buckets } = bucketsAround(stage.request.view.range, stage.screen.width);
  return {
    ...buckets,
    visible: visibleRanks(stage),
    limit: 2 ** Math.round(Math.log2(bucketPixels * perPixel)),
  };
}

/** What is too dense to draw, and what it is called. */
interface Bundles {
  bundles: Bundle[];
  nouns: [singular: string, plural?: string];
}

/** Draws what it can, and returns the rest. */
type Overlay = (stage: Stage) => (() => Bundles) | undefined;

/** A bracket with the counts, for each run of buckets in which something is not drawn. */
function noteBundles(stage: Stage, kinds: Bundles[]): void {
  const spans = kinds.flatMap(({ bundles }, kind) =>
    bundles.map(({ from, to, count }) => ({ left: stage.x(from), right: stage.x(to), count, kind })),
  );
  const runs: { left: number; right: number; counts: number[] }[] = [];
  for (const { left, right, count, kind } of spans.sort((a, b) => a.left - b.left)) {
    if (left > (runs.at(-1)?.right ?? -Infinity) + 1) runs.push({ left, right, counts: kinds.map(() => 0) });
    const run = runs[runs.length - 1];
    run.right = Math.max(run.right, right);
    run.counts[kind] += count;
  }
  for (const { left, right, counts } of runs) {
    const text = counts
      .flatMap((count, kind) => (count > 0 ? formatCount(count, ...kinds[kind].nouns) : []))
      .join(', ');
    stage.notes.bracket(left, right, [`${text}: too dense to draw`, text]);
  }
}

const messages: Overlay = (stage) => {
  const { view } = stage.request;
  const { height } = stage.screen;
  if (!view.overlays.messages) return;
  const { layout, palette, shapes, legend } = stage;
  const ranks = view.ranks && [...view.ranks, ...view.pinned];
  const rowsThatTell = Math.min(stage.visibleRows.length, height / 10);
  const window = windowOf(stage, Math.max(0.25, Math.min(2.5, rowsThatTell / 7)));
  const answer = stage.lookup.latestAnswer('arrowsIn', { ...window, ranks, filter: view.messageFilter });
  if (!answer) return;
  return () => {
    const { start: starts, end: ends } = answer.arrows;
    const spans = Array.from(starts, (start, at) => ({
      from: Math.min(start, ends[at]),
      to: Math.max(start, ends[at]),
    }));
    const { drawn: chosen, bundles } = sortOut(spans, answer.unlisted, view.range, window.limit);
    const arrows = reorderedTable(arrowSchema, answer.arrows, chosen);
    const { length, from, to, start, end, send, inferred } = arrows;
    const roomOf = roomOfArrows(stage, arrows, Math.max(4, rowsThatTell));
    // They step back behind a trail, and where long ones would cover much of the picture.
    const firmest = clamp(MOST_INK / inkOfArrows(stage, arrows), 0.1, stage.request.trail ? 0.3 : 0.8);
    const hasStreams = stage.definitions.locations.some(({ kind }) => kind === 'stream');
    const nouns: [string, string?] = hasStreams ? ['message or launch', 'messages and launches'] : ['message'];
    const seen = { plain: false, backwards: false, inferred: false };
    for (let arrow = 0; arrow < length; arrow++) {
      const isBackwards = end[arrow] < start[arrow];
      const room = roomOf(arrow);
      const opacity = Math.round(10 * Math.min(Math.max(0.2, room / ROOM_OF_FIRM_ARROW), firmest)) / 10;
      const head = clamp(Math.min(layout.rowHeight / 3, room / 5), 3.5, 7);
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
      if (send[arrow] !== NONE && (isBackwards || opacity >= FAINTEST_TARGET))
        stage.targets.push({
          x0,
          y0,
          x1,
          y1,
          reach: REACH_OF_ARROW,
          subject: { kind: 'message', location: from[arrow], send: send[arrow] },
        });
    }
    if (seen.plain)
      legend.push({ label: hasStreams ? 'Message or launch' : 'Message', colour: palette.message, symbol: 'line' });
    if (seen.inferred) legend.push({ label: `Inferred ${nouns[0]}`, colour: palette.message, symbol: 'dashed' });
    if (seen.backwards) legend.push({ label: 'Received before sent', colour: palette.backwards, symbol: 'line' });
    return { bundles, nouns };
  };
};

const collectives: Overlay = (stage) => {
  if (!stage.request.view.overlays.collectives) return;
  const window = windowOf(stage, 1 / 24);
  const answer = stage.lookup.latestAnswer('collectivesIn', window);
  if (!answer) return;
  const { layout, palette, shapes } = stage;
  return () => {
    let isAnyDrawn = false;
    const spans = answer.marks.map(({ time }) => ({ from: time, to: time }));
    const { drawn, bundles } = sortOut(spans, answer.unlisted, stage.request.view.range, window.limit);
    for (const { time, members } of drawn.map((at) => answer.marks[at])) {
      const x = stage.x(time);
      const heights = members.map((location) => layout.yOf(location)).filter(Number.isFinite);
      if (heights.length === 0) continue;
      isAnyDrawn = true;
      shapes.line([x, Math.min(...heights), x, Math.max(...heights)], {
        colour: palette.collective,
        width: 1,
        opacity: 0.75,
        dashed: true,
      });
      if (layout.rowHeight >= 14) for (const y of heights) shapes.dot(x, y, { colour: palette.collective, width: 4 });
    }
    if (isAnyDrawn) stage.legend.push({ label: 'Collective', colour: palette.collective, symbol: 'dashed' });
    return { bundles, nouns: ['collective'] };
  };
};

export const communication: Part = (stage) => {
  const overlays = [messages(stage), collectives(stage)];
  return () =>
    noteBundles(
      stage,
      overlays.flatMap((draw) => draw?.() ?? []),
    );
};
