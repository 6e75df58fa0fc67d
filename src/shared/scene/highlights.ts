import type { LocationIndex, Ticks } from '../trace/definitions';
import { LANE_HEIGHT } from './rows';
import type { Segment } from './shapes';
import type { Part, Stage } from './stage';

const SMALLEST_BOX = 5;

/** Around a stretch of a row, or of its lane at `depth` if it is unfolded. It never shrinks out of sight. */
function boxOf(stage: Stage, location: LocationIndex, from: Ticks, to: Ticks, depth = 0): Segment {
  const { layout } = stage;
  const row = layout.rows.rowOf[location];
  const lane = depth - layout.firstLevelOf(row);
  const isInLane = lane >= 0 && lane < layout.lanesOf(row);
  const top = isInLane ? layout.yOf(location, 1) + lane * LANE_HEIGHT : layout.yOf(location, 0);
  const bottom = (isInLane ? top + LANE_HEIGHT : layout.yOf(location, 1)) - 1;
  const [left, right] = [stage.x(from), stage.x(to)];
  const [wider, taller] = [right - left, bottom - top].map((size) => Math.max(0, SMALLEST_BOX - size) / 2);
  return [left - wider, top - taller, right + wider, bottom + taller];
}

function drawBox({ shapes, palette }: Stage, box: Segment, width: number): void {
  shapes.outline(box, { colour: palette.background, width: width + 2, opacity: 0.8 });
  shapes.outline(box, { colour: palette.selection, width });
}

export const selected: Part = (stage) => {
  const { selection } = stage.request;
  const { lookup, layout, palette, shapes } = stage;
  if (selection?.kind === 'call') {
    const { location, time, depth } = selection;
    const call = lookup.answer('callAt', { location, time, depth });
    if (call) return () => drawBox(stage, boxOf(stage, location, call.start, call.end, depth), 2);
  }
  if (selection?.kind !== 'message') return;
  const { from, to, sent, received } =
    lookup.answer('messageDetails', { location: selection.location, send: selection.send }) ?? {};
  if (from === undefined || sent === undefined) return;
  return () => {
    const segment: Segment = [stage.x(sent), layout.yOf(from), stage.x(received ?? sent), layout.yOf(to ?? from)];
    shapes.line(segment, { colour: palette.background, width: 5, opacity: 0.8 });
    shapes.dot(segment[0], segment[1], { colour: palette.selection, width: 7 });
    shapes.arrow(segment, { colour: palette.selection, width: 2.5 }, 12);
  };
};

export const trail: Part = (stage) => {
  const { trail } = stage.request;
  if (!trail) return;
  const { layout, palette, shapes, request } = stage;
  return () => {
    const { stretches, current } = trail;
    for (const [index, stretch] of stretches.entries()) {
      drawBox(stage, boxOf(stage, stretch.location, stretch.from, stretch.to), index === current ? 3 : 2);
      if (index === 0) continue;
      // Links point forward in time. A cause ends together with its wait, and is listed after it.
      const [early, late] = [stretch, stretches[index - 1]].sort((a, b) => a.to - b.to);
      const arrival = Math.max(late.from, Math.min(early.to, late.to));
      const link: Segment = [
        stage.x(early.to),
        layout.yOf(early.location),
        stage.x(arrival),
        layout.yOf(late.location),
      ];
      shapes.line(link, { colour: palette.background, width: 5, opacity: 0.8 });
      shapes.arrow(link, { colour: palette.selection, width: 2.5 }, 12);
    }
    const stretch = stretches[current];
    if (stretch?.label) {
      const [left, , right] = boxOf(stage, stretch.location, stretch.from, stretch.to);
      const x = (Math.max(0, left) + Math.min(request.width, right)) / 2;
      const isSeen = right >= 0 && left <= request.width;
      if (isSeen) stage.notes.pill({ text: stretch.label, x, colour: palette.selection, isUrgent: true });
    }
    stage.legend.push({ label: trail.label, colour: palette.selection, symbol: 'line' });
  };
};

export const caption: Part = (stage) => {
  const { caption, width } = stage.request;
  if (!caption) return;
  const [left, right] = [stage.x(caption.range.from), stage.x(caption.range.to)];
  if (right < 0 || left > width) return;
  const { notes, palette } = stage;
  return () =>
    notes.pill({
      text: caption.text,
      x: (Math.max(0, left) + Math.min(width, right)) / 2,
      span: [left, right],
      colour: palette.selection,
      isUrgent: true,
    });
};

/** A rule between ranks that have several rows or lanes. */
export const dividers: Part =
  ({ layout, shapes, palette, request }) =>
  () => {
    for (const y of layout.dividers()) shapes.bar([0, y, request.width, y], { colour: palette.rule, width: 1 });
  };
