import type { Needs, Query } from '../analysis/layer';
import { searchQueries } from '../query/search';
import { defineTask } from '../query/task';
import { timelineQueries } from '../query/timeline';
import { drawFigure } from './draw-figure';
import type { Figure } from './figure';
import { LocalSource } from './local-source';

const sceneQueries: Record<string, Query<unknown, unknown>> = { ...timelineQueries, ...searchQueries };

/** A figure as SVG, with a run for each trace. The window and the commands both ask for this, so they cannot differ. */
const figure = defineTask({
  // A key of `needs` means one layer in all of these queries.
  needs: Object.assign({}, ...Object.values(sceneQueries).map(({ needs }) => needs)) as Needs,
  run: (inputs, parameters: Figure): string =>
    drawFigure(
      parameters,
      inputs.map((input, at) => ({
        ...parameters.runs[at],
        trace: input.trace,
        source: new LocalSource(input.trace, (query, asked) => sceneQueries[query].run(input, asked)),
        depths: timelineQueries.callDepths.run(input, { locations: parameters.runs[at].view.unfolded }),
      })),
    ),
});

export const figureTasks = { figure };
