import { clamp } from '../base/numbers';
import { firstAbove } from '../base/sorted';
import type { Pixel } from '../query/timeline/pixel-calls';
import { type LocationIndex, NONE } from '../trace/definitions';
import type { Selection } from '../view/view';
import type { RowLayout } from './rows';
import type { Scene, Target } from './scene';
import { NARROWEST_BAR } from './share-bars';

/** For a pixel, the query of that name gives the call. */
export type Pointed =
  | Extract<Selection, { kind: 'message' | 'wave' }>
  | { kind: 'pixel'; query: 'callAtPixel' | 'waitAtPixel'; pixel: Pixel };

/** A line of one pixel is hard to hit. */
const REACH_OF_STRAGGLER = 2.5;
/** The gap under a row, with the critical path's track, still counts as that row. */
const WIDEST_GAP = 5;

function distanceTo({ x0, y0, x1, y1 }: Target, x: number, y: number): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

export function subjectAt(targets: Target[], x: number, y: number): Target['subject'] | null {
  let nearest: { subject: Target['subject'] | null; closeness: number } = { subject: null, closeness: 0 };
  for (const target of targets) {
    const closeness = target.reach - distanceTo(target, x, y);
    if (closeness > nearest.closeness) nearest = { subject: target.subject, closeness };
  }
  return nearest.subject;
}

function stragglerAt({ origins: { stragglers } }: Scene, column: number, y: number): LocationIndex {
  let nearest = { location: NONE, distance: REACH_OF_STRAGGLER };
  for (let run = 0; run < stragglers.length; run++) {
    const distance = Math.abs(stragglers.y[run] - y);
    if (distance < nearest.distance && stragglers.first[run] <= column && column < stragglers.end[run])
      nearest = { location: stragglers.location[run], distance };
  }
  return nearest.location;
}

/** What a point of a scene shows. `width` is that of the scene, and `layout` the one that it was drawn with. */
export function pointedIn(scene: Scene, width: number, layout: RowLayout, x: number, y: number): Pointed | null {
  const subject = subjectAt(scene.targets, x, y);
  if (subject && subject.kind !== 'row') return subject;
  const { columns, left, right, top, bottom, pixels } = scene.strips;
  const { bands, regionColours, waitColours, emptyColours } = scene.origins;
  const ticksPerPixel = (scene.range.to - scene.range.from) / width;
  const columnWidth = (right - left) / columns;
  const column = clamp(Math.floor((x - left) / columnWidth), 0, columns - 1);
  const middle = {
    time: scene.range.from + (left + (column + 0.5) * columnWidth) * ticksPerPixel,
    reach: (columnWidth / 2) * ticksPerPixel,
  };
  const singled = subject?.location ?? stragglerAt(scene, column, y);
  if (singled !== NONE) return { kind: 'pixel', query: 'callAtPixel', pixel: { locations: [singled], ...middle } };

  const strip = firstAbove(top, y) - 1;
  if (strip < 0 || y > bottom[strip] + WIDEST_GAP) return null;
  const band = firstAbove(bands.firstStrip, strip, 0, bands.length) - 1;
  const shown = Array.from({ length: bands.strips[band] }, (_, line) => bands.firstStrip[band] + line)
    .sort((a, b) => Math.abs(a - strip) - Math.abs(b - strip))
    .map((line) => (line * columns + column) * 4)
    .map((at) => (pixels[at] << 16) | (pixels[at + 1] << 8) | pixels[at + 2])
    .filter((rgb) => !emptyColours.includes(rgb));
  const firstRow = layout.rows.rowOf[bands.firstLocation[band]];
  if (shown.length === 0 || firstRow === NONE) return null;
  // Where the pixel itself is a blend or empty, the nearest pure colour of its bar speaks for it.
  const colour = shown.find((rgb) => waitColours.includes(rgb) || regionColours.includes(rgb));
  const distanceOf = (location: LocationIndex) => Math.abs(layout.yOf(location) - y);
  const isBar = bands.strips[band] > 1;
  // A pure colour may have come from a summary's cell, which reaches beyond its column.
  const beyond = isBar ? 2 * NARROWEST_BAR + 2 : colour === undefined ? 0 : columnWidth + 1;
  const pixel: Pixel = {
    locations: [...layout.rows.locations.subarray(firstRow, firstRow + bands.rows[band])].sort(
      (a, b) => distanceOf(a) - distanceOf(b),
    ),
    time: middle.time,
    reach: middle.reach + beyond * ticksPerPixel,
    ...(bands.depth[band] > 0 && { depth: bands.depth[band] }),
    ...(colour !== undefined && {
      regions: [...regionColours.keys()].filter((region) => regionColours[region] === colour),
    }),
  };
  return {
    kind: 'pixel',
    query: colour !== undefined && waitColours.includes(colour) ? 'waitAtPixel' : 'callAtPixel',
    pixel,
  };
}
