import { pairNames } from '../../shared/analysis/compare/names';
import { extentOf } from '../../shared/index/manifest';
import { coloursOfRenamed } from '../../shared/query/compare/colours';
import { changeOf } from '../../shared/query/compare/wording';
import { rangeOf, restoreView, saveView, spanOf } from '../../shared/user-data/saved-view';
import { paletteOf, type Theme } from '../../shared/view/palette';
import type { View } from '../../shared/view/view';
import type { Engine } from '../engine/engine';
import type { OpenTrace } from '../engine/open-trace';

async function factsOf(trace: OpenTrace, { analysis }: View) {
  const { definitions, blocks } = await trace.indexed;
  const extent = extentOf(blocks);
  const { main } = (await trace.query('correctedExtent', {}, analysis)) ?? extent;
  return { definitions, extent, main, mainSeconds: spanOf(main, { definitions, extent }) };
}

/** The views of two runs that are aligned by their starts, from A's. If that shows A's main phase, both show both. */
export async function viewsOfBoth(engine: Engine, traces: OpenTrace[], view: View, theme: Theme): Promise<View[]> {
  const [a, b] = await Promise.all(traces.map((trace) => factsOf(trace, view)));
  const runs = traces.map((trace) => ({ trace, options: view.analysis }));
  const offset = changeOf(await engine.task('alignRuns', runs, { by: 'start' }));
  const { from, to: ownEnd } = spanOf(view.range, a);
  const showsMain = view.range.from === a.main.from && view.range.to === a.main.to;
  const to = showsMain ? Math.max(ownEnd, b.mainSeconds.to - offset) : ownEnd;
  const [namesA, namesB] = [a, b].map(({ definitions }) => definitions.regions.map(({ name }) => name));
  const renamed = coloursOfRenamed(
    pairNames([namesA, namesB], []),
    a.definitions.regions,
    paletteOf(theme, view.colours, (await traces[0].query('drawingHints', {}, view.analysis)).costliest),
  );
  return [
    { ...view, range: rangeOf({ from, to }, a) },
    {
      ...restoreView(saveView(view, a), view, b),
      range: rangeOf({ from: from + offset, to: to + offset }, b),
      colours: { ...Object.fromEntries(renamed), ...view.colours },
    },
  ];
}
