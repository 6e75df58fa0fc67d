import { memoise } from '../base/memoise';
import { Colouring } from './colours';
import { collectives, messages } from './communication';
import { criticalPath } from './critical-path';
import { selected, trail } from './highlights';
import { type Overview, planOverview } from './overview';
import { rowLayouter } from './rows';
import type { Scene, SceneRequest } from './scene';
import { Lookup, type Need, type SceneSource } from './source';
import { type Part, Stage } from './stage';
import { StripPainter } from './strips';
import { waves } from './waves';

/** Back to front. */
const parts: Part[] = [messages, collectives, criticalPath, waves, trail, selected];

/** How many cells a picture may read: while a trace opens, while the view moves, and for one that stays. */
export const cellBudgets = { opening: 3 << 18, moving: 1 << 21, sharp: 1 << 23 };

/** Planning is cheap. Painting is not, and works with whatever was there. */
export interface PicturePlan<Picture> {
  missing: Need[];
  paint(): Picture;
}

export interface ScenePlan extends PicturePlan<Scene> {
  /** A larger budget would give a sharper picture. */
  isCoarse: boolean;
  /** Every row has its calls, though perhaps coarsely. */
  covered: boolean;
}

/** Makes the pictures of one trace. */
export class Composer {
  private readonly layOut = rowLayouter();
  private readonly colouring = memoise<Colouring>();

  constructor(private readonly source: SceneSource) {}

  scene(request: SceneRequest, cellBudget = cellBudgets.sharp): ScenePlan {
    const stage = this.stage(request);
    const calls = new StripPainter(stage, cellBudget);
    const overlays = parts.map((part) => part(stage));
    return {
      missing: [...stage.lookup.missing.values()],
      isCoarse: calls.isCoarse,
      covered: calls.covered,
      paint() {
        const strips = calls.paint();
        for (const draw of overlays) draw?.();
        const legend = [...new Map(stage.legend.map((entry) => [entry.label, entry])).values()];
        return {
          range: request.view.range,
          scroll: stage.layout.scroll,
          rowHeight: stage.layout.rowHeight,
          background: stage.palette.background,
          strips,
          shapes: stage.shapes.finish(),
          labels: stage.labels,
          // Overlays come before functions, which are the first to be cut off.
          legend: legend.sort((a, b) => Number(a.symbol === 'area') - Number(b.symbol === 'area')),
          targets: stage.targets,
        };
      },
    };
  }

  overview(request: SceneRequest): PicturePlan<Overview> {
    const stage = this.stage(request);
    const paint = planOverview(
      stage,
      (stage.lookup.answer('correctedExtent', {}) ?? this.source.extent).whole,
      cellBudgets.opening,
    );
    return { missing: [...stage.lookup.missing.values()], paint };
  }

  private stage(request: SceneRequest): Stage {
    const { view, theme, depths, height } = request;
    const { definitions } = this.source.outline;
    const colouring = this.colouring(
      [theme, JSON.stringify([view.colours, view.colourBy, view.hiddenFunctions])],
      () => new Colouring(definitions.regions, theme, view),
    );
    return new Stage(request, new Lookup(this.source), this.layOut(definitions, view, depths, height), colouring);
  }
}
