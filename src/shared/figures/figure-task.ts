import type { Needs, Query } from '../analysis/layer';
import { twinShares } from '../query/compare/twin-shares';
import { searchQueries } from '../query/search';
import { defineTask } from '../query/task';
import { timelineQueries } from '../query/timeline';
import { colouredLike } from '../view/hints';
import { drawFigure } from './draw-figure';
import type { Figure } from './figure';
import { LocalSource } from './local-source';

const sceneQueries: Record<string, Query<unknown, unknown>> = { ...timelineQueries, ...searchQueries };

/** A figure as SVG, with a run for each trace. The window and the commands both ask for this, so they cannot differ. */
const figure = defineTask({
  // A key of `needs` means one layer in all of these queries.
  needs: Object.assign({}, ...Object.values(sceneQueries).map(({ needs }) => needs)) as Needs,
  run(inputs, parameters: Figure): string {
    const hints = inputs.map((input) => timelineQueries.drawingHints.run(input, {}));
    const runs = inputs.map((input, at) => ({
      ...parameters.runs[at],
      trace: input.trace,
      source: new LocalSource(input.trace, (query, asked) =>
        query === 'twinShares'
          ? twinShares.run(inputs, asked as Parameters<typeof twinShares.run>[1])
          : sceneQueries[query].run(input, asked),
      ),
      depths: timelineQueries.callDepths.run(input, { locations: parameters.runs[at].view.unfolded }),
      hints: at === 0 ? hints[0] : colouredLike(hints[0], hints[at]),
    }));
    return drawFigure(parameters, runs.slice(parameters.omitsFirst ? 1 : 0));
  },
});

export const figureTasks = { figure };
