import type { ClockMap } from '../trace/clock-map';
import type { Definitions, Ticks } from '../trace/definitions';
import type { Palette } from '../view/palette';
import type { Colouring } from './colours';
import type { RowLayout } from './rows';
import { CHARACTER_WIDTH, type Label, type LegendEntry, type SceneRequest, type Target } from './scene';
import { Shapes } from './shapes';
import type { Lookup } from './source';

const PILL_HEIGHT = 19;

/** What the parts of one scene read, and what they draw on. */
export class Stage {
  readonly definitions: Definitions;
  readonly palette: Palette;
  readonly clock: ClockMap | null;
  readonly visibleRows: number[];
  readonly shapes: Shapes;
  readonly labels: Label[] = [];
  readonly legend: LegendEntry[] = [];
  readonly targets: Target[] = [];
  private readonly pills: Label[] = [];

  constructor(
    readonly request: SceneRequest,
    readonly lookup: Lookup,
    readonly layout: RowLayout,
    readonly colouring: Colouring,
  ) {
    this.definitions = lookup.source.outline.definitions;
    this.palette = colouring.palette;
    this.clock = lookup.answer('viewerClocks', {}) ?? null;
    this.visibleRows = layout.visibleRows();
    this.shapes = new Shapes(request.width, request.height);
  }

  get ticksPerPixel(): number {
    const { view, width } = this.request;
    return (view.range.to - view.range.from) / width;
  }

  x(time: Ticks): number {
    return (time - this.request.view.range.from) / this.ticksPerPixel;
  }

  /** Puts a pill with its middle at a point, moved inside the plot. It is left out where it would cover another. */
  pill(text: string, x: number, y: number, colour: string, background: string): Label | null {
    const width = text.length * CHARACTER_WIDTH + 10;
    const within = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));
    const pill = {
      text,
      x: within(x - width / 2, 2, this.request.width - width - 2),
      y: within(y, PILL_HEIGHT / 2 + 1, this.request.height - PILL_HEIGHT / 2 - 1),
      width,
      colour,
      background,
    };
    const covers = (other: Label) =>
      Math.abs(other.y - pill.y) < PILL_HEIGHT && other.x < pill.x + width && pill.x < other.x + other.width;
    if (this.pills.some(covers)) return null;
    this.pills.push(pill);
    this.labels.push(pill);
    return pill;
  }
}

/** Each part of a scene first looks up what it needs, which is cheap, and returns how to draw it. */
export type Part = (stage: Stage) => (() => void) | undefined;
