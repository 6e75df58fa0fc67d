import type { LocationIndex, TimeRange } from '../trace/definitions';
import type { Table } from '../trace/table';
import type { DrawingHints } from '../view/hints';
import type { Theme } from '../view/palette';
import type { Caption, Reference, Selection, Size, Trail, View } from '../view/view';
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
  /** Null until the engine has answered `drawingHints`. */
  hints: DrawingHints | null;
  selection: Selection | null;
  trail: Trail | null;
  /** A span of time to name above the rows. */
  caption?: Caption | null;
  reference?: Reference | null;
  /** The size of the screen that a figure repeats. What is too dense to draw is judged at that size. */
  screen?: Size | null;
  /** `view.search`, once the engine has answered it: tiles cannot be cancelled, and a regular expression may never end. */
  search?: string;
}

/**
 * The calls, as lines of opaque RGBA pixels. Each line is stretched over `left` to `right`, and over its own `top` to
 * `bottom`: it is a row or a lane of a call stack, one level of their stacked shares, or all the rows that share one
 * pixel of the screen.
 */
export interface Strips {
  columns: number;
  left: number;
  right: number;
  top: number[];
  bottom: number[];
  pixels: Uint8Array;
}

/** What strips show: so many `rows` from that of `firstLocation` on, or the lane at `depth` of one. */
export const bandSchema = {
  firstStrip: 'i32',
  strips: 'i32',
  firstLocation: 'i32',
  rows: 'i32',
  depth: 'i32',
} as const;

/** Where one location among many takes most of a line of pixels: its middle, and the columns from `first` to `end`. */
export const stragglerSchema = { y: 'f64', first: 'i32', end: 'i32', location: 'i32' } as const;
export type Stragglers = Table<typeof stragglerSchema>;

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
  /** The whole name, where the label is a short one. */
  title?: string;
  colour: string;
  symbol: 'area' | 'line' | 'bold' | 'dashed' | 'ramp';
  /** For calls that mostly wait: the colour that this part of them is drawn in. */
  waitColour?: string;
  /** The far end of a ramp. */
  toColour?: string;
  /** Its middle, if it has two directions. */
  viaColour?: string;
}

/** Of an entry's symbol, from the top: the part that has its `waitColour`. */
export const WAITING_PART = 0.6;

/** A segment that can be pointed at. */
export interface Target {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
  /** How far from it a pointer may be. */
  reach: number;
  /** A message, a wave, or whatever call is open on a location. */
  subject: Extract<Selection, { kind: 'message' | 'wave' }> | { kind: 'row'; location: LocationIndex };
}

/** Lines, text and what can be pointed at, in one coordinate system. */
export interface Drawing {
  shapes: ShapeTable;
  labels: Label[];
  targets: Target[];
}

/** What to draw, back to front, in CSS pixels from the plot's top left corner. */
export interface Scene extends Drawing {
  range: TimeRange;
  /** Of the rows that it was drawn for. */
  scroll: number;
  rowHeight: number;
  background: string;
  strips: Strips;
  /** The band above the rows, where brackets and names cover no calls. */
  notes: Drawing;
  legend: LegendEntry[];
  /** How much of the critical path in view lies on each location, the largest share first. */
  pathShares: { location: LocationIndex; share: number }[];
  /** What tells which call a pixel shows. The colours are 0xrrggbb. */
  origins: {
    bands: Table<typeof bandSchema>;
    regionColours: Int32Array;
    waitColours: number[];
    emptyColours: number[];
    stragglers: Stragglers;
    /** Its times are those of the analysis, which may have corrected the clocks. */
    hasClocks: boolean;
  };
}

export function shortened(text: string, width: number): string {
  const room = Math.floor(width / CHARACTER_WIDTH);
  return text.length <= room ? text : `${text.slice(0, Math.max(0, room - 1))}…`;
}

/** Keeps the end too, since names often differ only there, such as by a line number. */
export function cutInMiddle(text: string, letters: number): string {
  if (text.length <= letters) return text;
  // With few letters, neither part could be read.
  const head = Math.max(0, Math.ceil((letters - 1) * (letters < 16 ? 1 : 0.7)));
  return `${text.slice(0, head)}…${text.slice(text.length - Math.max(0, letters - 1 - head))}`;
}
