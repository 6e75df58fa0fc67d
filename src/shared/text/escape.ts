// Control characters, and the marks that reverse the direction of text.
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const UNPRINTABLE_IN_LINES = new RegExp(`${UNPRINTABLE.source}(?<!\n)`, 'gu');
// The same, and what XML cannot hold.
const UNWRITABLE = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Names come from files that anyone may have written, and a terminal would obey the escape sequences in them. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

export function printableLines(text: string): string {
  return text.replace(UNPRINTABLE_IN_LINES, escaped);
}

/** For the text and the attributes of SVG and HTML. */
export function escapeMarkup(text: string): string {
  return text.replace(UNWRITABLE, '\ufffd').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
