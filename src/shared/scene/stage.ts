import type { ClockMap } from '../trace/clock-map';
import type { Definitions, Ticks } from '../trace/definitions';
import type { Palette } from '../view/palette';
import type { Size } from '../view/view';
import type { Colouring } from './colours';
import { Notes } from './notes';
import type { RowLayout } from './rows';
import type { Label, LegendEntry, Scene, SceneRequest, Target } from './scene';
import { Shapes } from './shapes';
import type { Lookup } from './source';

/** What the parts of one scene read, and what they draw on. */
export class Stage {
  readonly definitions: Definitions;
  readonly palette: Palette;
  readonly clock: ClockMap | null;
  /** It is known whether the clocks need a correction. */
  readonly hasClocks: boolean;
  readonly visibleRows: number[];
  readonly shapes: Shapes;
  readonly labels: Label[] = [];
  readonly legend: LegendEntry[] = [];
  readonly targets: Target[] = [];
  readonly notes: Notes;
  readonly pathShares: Scene['pathShares'] = [];

  constructor(
    readonly request: SceneRequest,
    readonly lookup: Lookup,
    readonly layout: RowLayout,
    readonly colouring: Colouring,
  ) {
    this.definitions = lookup.source.outline.definitions;
    this.palette = colouring.palette;
    const clock = lookup.want({ kind: 'answer', query: 'viewerClocks', parameters: {} }) as ClockMap | null | undefined;
    [this.clock, this.hasClocks] = [clock ?? null, clock !== undefined];
    this.visibleRows = layout.visibleRows();
    this.shapes = new Shapes(request.width, request.height);
    this.notes = new Notes(request.width, this.palette);
  }

  /** The size at which to judge what is too dense to draw. */
  get screen(): Size {
    return this.request.screen ?? this.request;
  }

  get ticksPerPixel(): number {
    const { view, width } = this.request;
    return (view.range.to - view.range.from) / width;
  }

  x(time: Ticks): number {
    return (time - this.request.view.range.from) / this.ticksPerPixel;
  }
}

/** Each part of a scene first looks up what it needs, which is cheap, and returns how to draw it. */
export type Part = (stage: Stage) => (() => void) | undefined;
