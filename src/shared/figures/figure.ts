import type { NameRule } from '../analysis/compare/names';
import type { Theme } from '../view/palette';
import type { Selection, Size, Trail, View } from '../view/view';

/** One run in a figure. Several are stacked on the first one's axis, so their ranges should be equally long. */
export interface FigureRun {
  view: View;
  /** Above its rows. */
  title?: string;
  /** The size of the rows on the screen that it repeats. It then shows the same rows and the same arrows. */
  screen?: Size;
  selection?: Selection | null;
  trail?: Trail | null;
  /** Colours the second run's calls against their twins in the first, with these rules for pairing names. */
  difference?: { names: NameRule[] };
}

/** Sizes are pixels, and cover the whole figure. */
export interface Figure {
  runs: FigureRun[];
  width: number;
  /** Null suits it to the rows. */
  height: number | null;
  theme: Theme;
  /** The first run is not drawn, and only serves the second's `difference`. */
  omitsFirst?: boolean;
  /** For a figure inside a report that has the trace's warnings already. */
  omitsWarnings?: boolean;
}

export const DEFAULT_WIDTH = 1200;
export const figureSizes = { least: 300, most: 8000 };

/** How every figure begins. Editors rewrite this, so a file that still has it holds nobody's work. */
export const FIGURE_START = '<svg class="idlewave-figure" ';
