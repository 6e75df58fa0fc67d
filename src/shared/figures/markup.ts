import { escapeMarkup } from '../text/escape';

/** To a hundredth of a pixel. */
export const short = (value: number): number => Math.round(value * 100) / 100;

export type Attributes = Record<string, string | number | undefined>;

/** `content` is markup already. */
export function tag(name: string, attributes: Attributes, ...content: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${typeof value === 'number' ? short(value) : escapeMarkup(value)}"`,
  );
  return `<${name}${written.join('')}${content.length > 0 ? `>${content.join('')}</${name}>` : '/>'}`;
}

/** `y` is the middle of the line. Not every program that reads SVG knows `dominant-baseline`. */
export function text(words: string, x: number, y: number, attributes: Attributes = {}): string {
  return tag('text', { x, y: y + 4, ...attributes }, escapeMarkup(words));
}

/** About what a text takes in a sans-serif font of 11 pixels. Nothing here can measure it. */
export function textWidth(words: string): number {
  let width = 0;
  for (const letter of words) {
    if (/[iljtfr.,:;!'|()[\] ]/.test(letter)) width += 3.7;
    else if (/[mwMW@%#<>…]|[^\0-\u2e7f]/.test(letter)) width += 10.5;
    else width += /[A-Z]/.test(letter) ? 7.6 : 6.4;
  }
  return width;
}

export function fitted(words: string, width: number): string {
  const letters = [...words.slice(0, width)];
  if (textWidth(letters.join('')) <= width) return words;
  let room = width - textWidth('…');
  const tooMany = letters.findIndex((letter) => {
    room -= textWidth(letter);
    return room < 0;
  });
  return `${letters.slice(0, tooMany).join('')}…`;
}

/** Lines that fit a width. A word is broken only if it is longer than a line. */
export function wrapped(words: string, width: number): string[] {
  const lines = [''];
  for (const word of words.split(/(?<=\s)/)) {
    for (const part of textWidth(word) > width ? word : [word]) {
      if (textWidth((lines.at(-1) + part).trimEnd()) > width) lines.push('');
      lines[lines.length - 1] += part;
    }
  }
  return lines.map((line) => line.trimEnd());
}
