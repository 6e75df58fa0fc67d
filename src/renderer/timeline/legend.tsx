import { memo } from 'react';
import { useStore } from 'zustand';
import { cutInMiddle, type LegendEntry, WAITING_PART } from '../../shared/scene/scene';
import type { Session } from '../store/session';
import { widthOfText } from './text';

const LONGEST_LABEL = 34;
const LINES = 2;
// In pixels, as in timeline.css.
const SYMBOL_WIDTHS = { area: 10, ramp: 40, line: 14, bold: 14, dashed: 14 };
const [SYMBOL_GAP, ENTRY_GAP, PADDING, COUNT_WIDTH] = [5, 12, 10, 52];

/** Names are cut short, unless two would then read the same. */
function textsOf(entries: LegendEntry[]): string[] {
  const cut = entries.map(({ label, symbol }) => (symbol === 'area' ? cutInMiddle(label, LONGEST_LABEL) : label));
  return cut.map((text, at) => (cut.indexOf(text) === cut.lastIndexOf(text) ? text : entries[at].label));
}

function fits(widths: number[], room: number): boolean {
  let [lines, x] = [1, 0];
  for (const width of widths) {
    if (x > 0 && x + width > room) [lines, x] = [lines + 1, 0];
    x += width + ENTRY_GAP;
  }
  return lines <= LINES;
}

/** Those that must give way, so that the others and their count fit. The functions with the least area go first. */
function spareOf(entries: LegendEntry[], texts: string[], room: number): Set<LegendEntry> {
  const widths = entries.map(({ symbol }, at) => SYMBOL_WIDTHS[symbol] + SYMBOL_GAP + widthOfText(texts[at]));
  const spare = new Set<LegendEntry>();
  const shown = () => [...widths.filter((_, at) => !spare.has(entries[at])), ...(spare.size > 0 ? [COUNT_WIDTH] : [])];
  const isArea = ({ symbol }: LegendEntry) => Number(symbol === 'area');
  for (const entry of entries.toReversed().sort((a, b) => isArea(b) - isArea(a))) {
    if (fits(shown(), room)) break;
    spare.add(entry);
  }
  return spare;
}

function backgroundOf({ symbol, colour, waitColour, viaColour, toColour = colour }: LegendEntry): string | undefined {
  if (symbol === 'ramp') return `linear-gradient(90deg, ${[colour, viaColour ?? [], toColour].flat()})`;
  return waitColour && `linear-gradient(${waitColour} ${100 * WAITING_PART}%, ${colour} 0)`;
}

/** `width` is that of the row labels and the plot. */
export const Legend = memo(function Legend({ session, width }: { session: Session; width: number }) {
  // As text, so that a new picture with the same legend renders nothing.
  const entries: LegendEntry[] = JSON.parse(
    useStore(session.pictures.latest, ({ picture }) => JSON.stringify(picture?.scene.legend ?? [])),
  );
  const texts = textsOf(entries);
  const spare = spareOf(entries, texts, width - PADDING);
  return (
    <ul className="timeline-legend" aria-label="Legend">
      {entries.map((entry, at) => (
        <li
          key={entry.label + entry.colour}
          className={spare.has(entry) ? 'spare' : undefined}
          title={
            (entry.title ?? entry.label) + (entry.waitColour ? '\nMost of its time in view is drawn as waiting.' : '')
          }
        >
          <i className={entry.symbol} style={{ color: entry.colour, background: backgroundOf(entry) }} />
          <span className="name">{texts[at]}</span>
        </li>
      ))}
      {spare.size > 0 && (
        <li>
          <button type="button">+{spare.size} more</button>
        </li>
      )}
    </ul>
  );
});
