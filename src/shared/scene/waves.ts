import { costOf, onsetOf, type Wave } from '../analysis/waves/waves';
import { formatNumber } from '../text/format';
import { rankNumber } from '../trace/rank-numbers';
import { CHARACTER_WIDTH, type Label, shortened } from './scene';
import type { Segment } from './shapes';
import type { Part, Stage } from './stage';

/** Of the waves in view, the costliest. The others still have their origin and their waiting. */
const MOST_LABELS = 8;
const MOST_FRONTS = 24;
/** Noise sets off many small waves, whose fronts would tangle. Past the first few, a wave needs this share of the largest. */
const [FEW, LEAST_SHARE] = [3, 0.5];
const RING = 16;
const REACH_OF_FRONT = 3;

export function waveSpeed({ ranksPerSecond, hopsPerSecond }: Wave): string {
  return ranksPerSecond === null ? `${formatNumber(hopsPerSecond)} hops/s` : `${formatNumber(ranksPerSecond)} ranks/s`;
}

/**
 * Joins the arrivals on neighbouring rows that are at most a hop apart. On a chain, or with rows ordered by hops,
 * that is one line; on a grid in rank order it falls into short strokes and dots.
 */
function frontOf(stage: Stage, { front, location: origin }: Wave): Segment[] {
  const { layout, definitions } = stage;
  const { rowOf } = layout.rows;
  const arrivals = Array.from({ length: front.length }, (_, arrival) => arrival)
    .filter((arrival) => rowOf[front.location[arrival]] >= 0 && front.location[arrival] !== origin)
    .sort((a, b) => rowOf[front.location[a]] - rowOf[front.location[b]]);
  const segments: Segment[] = [];
  let last: { x: number; y: number } | null = null;
  for (const [index, arrival] of arrivals.entries()) {
    const before = arrivals[index - 1];
    const point = { x: stage.x(front.time[arrival]), y: layout.yOf(front.location[arrival]) };
    const isJoined =
      index > 0 &&
      Math.abs(front.hop[arrival] - front.hop[before]) <= 1 &&
      rowOf[front.location[arrival]] - rowOf[front.location[before]] <=
        definitions.processes[front.rank[before]].locationCount;
    if (last && Math.abs(point.y - last.y) < 1.5 && (isJoined || Math.abs(point.x - last.x) < 3)) continue;
    const from = last && isJoined ? last : point;
    segments.push([from.x, from.y, point.x, point.y]);
    last = point;
  }
  return segments;
}

function lastArrival({ front, end }: Wave): number {
  return front.length > 0 ? front.time[front.length - 1] : end;
}

/** Names that the ring at a point would cover go on after it. */
function moveNamesAside(labels: Label[], x: number, y: number): void {
  for (const label of labels) {
    const [shift, length] = [x + RING / 2 + 1 - label.x, label.text.length * CHARACTER_WIDTH];
    if (Math.abs(label.y - y) >= RING / 2 || shift <= 0 || shift >= length + RING) continue;
    const width = Math.max(0, label.width - shift);
    Object.assign(label, { x: label.x + shift, width, text: width < RING ? '' : shortened(label.text, width) });
  }
}

export const waves: Part = (stage) => {
  const { view, selection, width, height } = stage.request;
  const all = view.overlays.waves ? stage.lookup.answer('waveMarks', {}) : undefined;
  if (!all?.length) return;
  const { layout, palette, shapes } = stage;
  const isInside = (x: number, y: number) => x >= 0 && x <= width && y >= 0 && y <= height;
  return () => {
    let [labels, fronts, largest] = [0, 0, 0];
    for (const [index, wave] of all.entries()) {
      if (wave.start > view.range.to || lastArrival(wave) < view.range.from) continue;
      const isSelected = selection?.kind === 'wave' && selection.wave === index;
      const colour = isSelected ? palette.selection : palette.waveFront;
      const cost = costOf(wave);
      largest = Math.max(largest, cost);
      const isShown = fronts++ < (cost < LEAST_SHARE * largest ? FEW : MOST_FRONTS) || isSelected;
      const front = isShown ? frontOf(stage, wave) : [];
      // Just before the delay. A call that has only grown begins earlier, so its name may have to give way.
      const [x, y] = [stage.x(onsetOf(wave)) - 5, layout.yOf(wave.location)];
      shapes.rimmed(front, { colour, width: isSelected ? 3 : 2 }, palette.background);
      shapes.dot(x, y, { colour: palette.background, width: RING });
      shapes.dot(x, y, { colour, width: 13 });
      shapes.dot(x, y, { colour: palette.background, width: 5 });
      moveNamesAside(stage.labels, x, y);
      const subject = { kind: 'wave', wave: index } as const;
      stage.targets.push({ x0: x, y0: y, x1: x, y1: y, reach: RING / 2, subject });
      for (const [x0, y0, x1, y1] of front) stage.targets.push({ x0, y0, x1, y1, reach: REACH_OF_FRONT, subject });

      const anchor = isInside(x, y) ? [x, y] : front.find(([x, y]) => isInside(x, y));
      if (anchor && isShown && labels++ < MOST_LABELS) {
        const text = `Wave from rank ${rankNumber(stage.definitions, wave.rank)} · ${waveSpeed(wave)}`;
        stage.notes.pill({ text, x: anchor[0], colour, subject, isUrgent: isSelected });
      }
    }
    if (labels > 0) stage.legend.push({ label: 'Wave front', colour: palette.waveFront, symbol: 'line' });
  };
};
