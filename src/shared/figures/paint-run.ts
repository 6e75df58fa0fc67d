import { sumOf } from '../base/lists';
import { clamp } from '../base/numbers';
import type { Trace } from '../index/trace';
import { RowList } from '../scene/row-list';
import { RowLayout } from '../scene/rows';
import type { Scene, SceneRequest } from '../scene/scene';
import { evened } from '../search/parse-search';
import type { LocationIndex } from '../trace/definitions';
import type { DrawingHints } from '../view/hints';
import type { View } from '../view/view';
import type { FigureRun } from './figure';
import type { LocalSource } from './local-source';

export interface DrawableRun extends FigureRun {
  trace: Trace;
  source: LocalSource;
  depths: Record<LocationIndex, number>;
  hints: DrawingHints;
}

/** The limits of the height that rows take by themselves. */
const natural = { row: 36, rowAmongMany: 2, least: 60, usual: 512, most: 1024 };

const layoutOf = ({ trace, depths, hints }: DrawableRun, view: View, height: number) =>
  new RowLayout(new RowList(trace.definitions, view), view, depths, hints, height);

/** That of the rows on the screen, or else one that suits their number. */
export function naturalHeight(run: DrawableRun): number {
  const { view, screen } = run;
  if (screen)
    return Math.max(1, Math.min(screen.height, Math.ceil(layoutOf(run, view, screen.height).fullHeight - 1e-6)));
  const count = new RowList(run.trace.definitions, view).locations.length;
  const fitted = clamp(natural.usual / count, natural.rowAmongMany, natural.row);
  const { fullHeight } = layoutOf(run, { ...view, rowHeight: view.rowHeight ?? fitted }, natural.most);
  return clamp(Math.ceil(fullHeight - 1e-6), natural.least, natural.most);
}

/** The view whose rows fill a height: all of them if they fit themselves to it, or else those that the screen shows. */
function viewFor(run: DrawableRun, height: number): View {
  const { view, screen } = run;
  if (view.rowHeight !== null && !screen) return view;
  const shown = layoutOf(run, view, view.rowHeight === null ? height : (screen?.height ?? height));
  const filled = Math.min(shown.height, shown.fullHeight);
  if (Math.abs(filled - height) < 1) return view;
  const inSight = (row: number) =>
    Math.min(shown.height, shown.top(row) + shown.heightOf(row)) - Math.max(0, shown.top(row));
  const rows = sumOf(shown.visibleRows(), (row) => Math.max(0, inSight(row))) / shown.rowHeight;
  // Lanes and the gaps between ranks keep their height.
  const rowHeight = Math.max(shown.rowHeight / 100, shown.rowHeight + (height - filled) / Math.max(1, rows));
  return { ...view, rowHeight, topRow: shown.topRowAt(shown.scroll) };
}

export function paintRun(
  run: DrawableRun,
  look: Pick<SceneRequest, 'width' | 'height' | 'pixelRatio' | 'theme'>,
): { layout: RowLayout; scene: Scene } {
  const { source, depths, hints, screen, selection = null, trail = null, difference } = run;
  const view = viewFor(run, look.height);
  const request = {
    ...look,
    view,
    depths,
    hints,
    screen,
    selection,
    trail,
    // A local source knows the other run without a handle.
    reference: difference && { ...difference, handle: '', options: view.analysis },
    search: evened(view.search) && view.search,
  };
  return { layout: layoutOf(run, view, look.height), scene: source.paint(() => source.composer.scene(request)) };
}
