import { memoise } from '../base/memoise';
import { Colouring } from './colours';
import { communication } from './communication';
import { criticalPath, pathMarksOf } from './critical-path';
import { caption, dividers, selected, trail } from './highlights';
import { type Overview, planOverview } from './overview';
import { rowLayouter } from './rows';
import type { Scene, SceneRequest } from './scene';
import { Lookup, type Need, type SceneSource } from './source';
import { type Part, Stage } from './stage';
import { StripPainter } from './strips';
import { waves } from './waves';

/** Back to front. */
const parts: Part[] = [dividers, communication, criticalPath, waves, trail, selected, caption];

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
  /** V8 drops the fast code of a class when it collects its last instance, so those of one picture outlive it. */
  protected lastTools: unknown;

  constructor(private readonly source: SceneSource) {}

  scene(request: SceneRequest, cellBudget = cellBudgets.sharp): ScenePlan {
    const stage = this.stage(request);
    const calls = new StripPainter(stage, cellBudget, pathMarksOf(stage)?.isExact === false);
    const overlays = parts.map((part) => part(stage));
    return {
      missing: [...stage.lookup.missing.values()],
      isCoarse: calls.isCoarse,
      covered: calls.covered,
      paint: () => {
        const { strips, origins, tools } = calls.paint();
        this.lastTools = [calls, tools];
        for (const draw of overlays) draw?.();
        const legend = [...new Map(stage.legend.map((entry) => [entry.label + entry.colour, entry])).values()];
        return {
          range: request.view.range,
          scroll: stage.layout.scroll,
          rowHeight: stage.layout.rowHeight,
          background: stage.palette.background,
          strips,
          shapes: stage.shapes.finish(),
          labels: stage.labels,
          notes: stage.notes.finish(),
          legend,
          pathShares: stage.pathShares,
          origins,
          targets: stage.targets,
        };
      },
    };
  }

  /** What a view that is not shown yet would lack. Its answers stand in for no others. */
  missingFor(request: SceneRequest): Need[] {
    const shown = this.source.lastAnswers;
    this.source.lastAnswers = new Map(shown);
    const { missing } = this.scene(request, cellBudgets.moving);
    this.source.lastAnswers = shown;
    return missing;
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
    const { view, theme, depths, hints, height } = request;
    const { definitions } = this.source.outline;
    const colouring = this.colouring(
      [theme, hints?.costliest, JSON.stringify([view.colours, view.colourBy, view.hiddenFunctions])],
      () => new Colouring(definitions.regions, theme, view, hints?.costliest),
    );
    return new Stage(
      request,
      new Lookup(this.source),
      this.layOut(definitions, view, depths, hints, height),
      colouring,
    );
  }
}
