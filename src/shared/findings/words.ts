import { formatCount } from '../text/format';
import { formatRanks } from '../trace/rank-numbers';

/** Longer lists are counted, and only begun. */
const MOST_RANGES_NAMED = 6;
const MOST_FUNCTIONS_NAMED = 3;

/** "a, b and c". */
export function listOf(items: string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** "thread 1", or "threads 0 to 3 and 6". */
export function numbered(noun: string, numbers: number[]): string {
  if (numbers.length === 1) return `${noun} ${numbers[0]}`;
  const ranges = formatRanks(numbers)
    .split(',')
    .flatMap((range) => {
      const [first, last] = range.split('-');
      return Number(last) === Number(first) + 1 ? [first, last] : range.replace('-', ' to ');
    });
  if (ranges.length <= MOST_RANGES_NAMED) return `${noun}s ${listOf(ranges)}`;
  return `${formatCount(numbers.length, noun)} (${ranges.slice(0, MOST_RANGES_NAMED).join(', ')}, …)`;
}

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
