import { readingIssues } from '../analysis/health/reading-issues';
import type { Trace } from '../index/trace';
import { escapeMarkup } from '../text/escape';
import { warningsOf } from '../trace/warnings';
import type { Theme } from '../view/palette';
import { fitted, tag, text } from './markup';

const LINE_HEIGHT = 15;
/** More would leave the lowest figure no room for its rows. */
const MOST_LINES = 4;
/** The window's colours for warnings. */
const COLOURS: Record<Theme, string> = { light: '#9a6200', dark: '#e8b455' };

/** A figure travels without the command's output, so it says itself what is wrong with its traces. */
export function warningsSvg(traces: Trace[], width: number, theme: Theme): { svg: string; height: number } {
  const warnings = traces.flatMap((trace, side) =>
    warningsOf(readingIssues(trace)).map(
      (words) => `Warning${traces.length > 1 ? ` for ${'AB'[side]}` : ''}: ${words}`,
    ),
  );
  if (warnings.length === 0) return { svg: '', height: 0 };
  const lines = [...warnings];
  if (lines.length > MOST_LINES) {
    const rest = lines.splice(MOST_LINES - 1);
    lines.push(`There are ${rest.length} more warnings. "idlewave info" lists all of them.`);
  }
  const drawn = lines.map((line, at) => text(fitted(line, width), 0, (at + 0.5) * LINE_HEIGHT));
  const whole = tag('desc', {}, escapeMarkup(warnings.join(' ')));
  return { svg: tag('g', { fill: COLOURS[theme] }, whole, ...drawn), height: lines.length * LINE_HEIGHT + 4 };
}
