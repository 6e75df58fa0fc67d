import { maxBy } from '../base/lists';
import { clamp } from '../base/numbers';
import type { Palette } from '../view/palette';
import { CHARACTER_WIDTH, type Drawing, type Label, shortened, type Target } from './scene';
import { Shapes } from './shapes';

export const NOTES_HEIGHT = 20;
export const PILL_HEIGHT = 16;
const MIDDLE = 8.5;
const PADDING = 6;

interface Pill {
  text: string;
  /** What it points at. */
  x: number;
  colour: string;
  /** A stretch to mark, instead of pointing at `x`. */
  span?: [left: number, right: number];
  subject?: Target['subject'];
  /** It is placed before the others. */
  isUrgent?: boolean;
}

/** The band above the rows. Pills take their places first, and the text of brackets gets what is left. */
export class Notes {
  private readonly pills: Pill[] = [];
  private readonly brackets: { left: number; right: number; texts: string[] }[] = [];

  constructor(
    private readonly width: number,
    private readonly palette: Palette,
  ) {}

  pill(pill: Pill): void {
    this.pills.push(pill);
  }

  /** It gets the first of `texts` that fits. */
  bracket(left: number, right: number, texts: string[]): void {
    if (right > 0 && left < this.width)
      this.brackets.push({ left: Math.max(0, left) + 1.5, right: Math.min(this.width, right) - 1.5, texts });
  }

  finish(): Drawing {
    const { palette, width } = this;
    const shapes = new Shapes(width, NOTES_HEIGHT);
    const [labels, targets]: [Label[], Target[]] = [[], []];
    const drawBracket = (left: number, right: number, colour: string, weight: number) => {
      shapes.bar([left, MIDDLE, right, MIDDLE], { colour, width: weight });
      for (const x of [left, right]) shapes.bar([x, MIDDLE, x, NOTES_HEIGHT - 1], { colour, width: weight });
    };
    for (const { left, right } of this.brackets) drawBracket(left, right, palette.rule, 1);
    const pills = this.pills.sort((a, b) => Number(b.isUrgent ?? false) - Number(a.isUrgent ?? false));
    for (const { text: whole, x, colour, span, subject } of pills) {
      const text = shortened(whole, width - 4 * PADDING);
      const size = text.length * CHARACTER_WIDTH + PADDING;
      // It may slide sideways for as long as it stays over what it points at.
      const left = [x - size / 2, x - 2 * PADDING, x - size + 2 * PADDING]
        .map((place) => clamp(place, 0, width - size))
        .find((place) => labels.every((other) => other.x > place + size + 2 || other.x + other.width + 2 < place));
      if (left === undefined) continue;
      if (span) drawBracket(...span, colour, 1.5);
      else shapes.bar([x, MIDDLE, x, NOTES_HEIGHT], { colour, width: 1.5 });
      labels.push({ text, x: left, y: MIDDLE, width: size, colour: palette.background, background: colour });
      if (subject) targets.push({ x0: left, y0: MIDDLE, x1: left + size, y1: MIDDLE, reach: PILL_HEIGHT / 2, subject });
    }
    for (const { left, right, texts } of this.brackets) {
      const [from, to] = this.widestGap(left, right, labels);
      const text = texts.find(({ length }) => length * CHARACTER_WIDTH <= to - from);
      if (!text) continue;
      const size = text.length * CHARACTER_WIDTH;
      const look = { colour: palette.mutedText, background: palette.background };
      labels.push({ text, x: (from + to - size) / 2, y: MIDDLE, width: size, ...look });
    }
    return { shapes: shapes.finish(), labels, targets };
  }

  private widestGap(left: number, right: number, labels: Label[]): [from: number, to: number] {
    const starts = [left, ...labels.map(({ x, width }) => x + width).filter((end) => end > left)];
    const endOf = (from: number) =>
      Math.min(right, ...labels.filter(({ x, width }) => x + width > from).map(({ x }) => x));
    const from = maxBy(starts, (start) => endOf(start) - start);
    return [from, endOf(from)];
  }
}
