import { listOf } from '../text/format';

const MOST_FUNCTIONS_NAMED = 3;

/** Only the words of findings are changed, never the name of a function. */
export function capitalised(text: string): string {
  return text.replace(/^(ranks? |threads? |the |untraced )/, (word) => word[0].toUpperCase() + word.slice(1));
}

/** "a, b, c and 2 other functions". */
export function namesOf(functions: string[]): string {
  const names = [...new Set(functions)];
  const others = names.length - MOST_FUNCTIONS_NAMED;
  return listOf(others > 1 ? [...names.slice(0, MOST_FUNCTIONS_NAMED), `${others} other functions`] : names);
}
