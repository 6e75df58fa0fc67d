import type { LocationIndex, TimeRange } from '../trace/definitions';
import type { Theme } from '../view/palette';
import type { Selection, Trail, View } from '../view/view';
import type { ShapeTable } from './shapes';

/** All that decides a picture. Sizes are CSS pixels. */
export interface SceneRequest {
  view: View;
  width: number;
  height: number;
  pixelRatio: number;
  theme: Theme;
  /** The answer to `callDepths` for the unfolded rows. */
  depths: Record<LocationIndex, number>;
  selection: Selection | null;
  trail: Trail | null;
  /** `view.search`, once the engine has answered it: tiles cannot be cancelled, and a regular expression may never end. */
  search?: string;
}

/**
 * The calls, as lines of opaque RGBA pixels. Each line is stretched over `left` to `right`, and over its own `top` to
 * `bottom`: it is a row, a lane of a call stack, or all the rows that share one pixel of the screen.
 */
export interface Strips {
  columns: number;
  left: number;
  right: number;
  top: number[];
  bottom: number[];
  pixels: Uint8Array;
}

export const LABEL_FONT_SIZE = 11;
/** A little above the mean width of a character at that size. */
export const CHARACTER_WIDTH = 6.3;

/** `y` is its middle. One with a `background` is a pill of that `width`; others must not exceed it. */
export interface Label {
  text: string;
  x: number;
  y: number;
  width: number;
  colour: string;
  background?: string;
}

export interface LegendEntry {
  label: string;
  colour: string;
  symbol: 'area' | 'line' | 'bold' | 'dashed' | 'ramp';
  /** The far end of a ramp. */
  toColour?: string;
}

/** A segment that can be pointed at. */
export interface Target {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
  selection: Selection;
}

/** What to draw, back to front, in CSS pixels from the plot's top left corner. */
export interface Scene {
  range: TimeRange;
  /** Of the rows that it was drawn for. */
  scroll: number;
  rowHeight: number;
  background: string;
  strips: Strips;
  shapes: ShapeTable;
  labels: Label[];
  legend: LegendEntry[];
  targets: Target[];
}

export function shortened(text: string, width: number): string {
  const room = Math.floor(width / CHARACTER_WIDTH);
  return text.length <= room ? text : `${text.slice(0, Math.max(0, room - 1))}…`;
}
