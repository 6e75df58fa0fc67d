import { InputError } from '../base/input-error';

const SECONDS_PER_UNIT: Record<string, number> = {
  '': 1,
  s: 1,
  ms: 1e-3,
  us: 1e-6,
  μs: 1e-6,
  ns: 1e-9,
  min: 60,
  h: 3600,
};
/** Far more than any trace has, but few enough to list at once. */
const HIGHEST_RANK = 2 ** 22;

/** Pasted text may hold full-width digits, no-break spaces, typographic dashes and invisible marks. */
function plain(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .trim()
    .toLowerCase();
}

/** "1.5", "20ms", "3 µs". A bare number is seconds. */
export function parseSeconds(text: string): number {
  const [, number, unit] = /^\+?((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(\p{L}*)$/u.exec(plain(text)) ?? [];
  const seconds = Number(number) * SECONDS_PER_UNIT[unit];
  if (Number.isFinite(seconds)) return seconds;
  throw new InputError('Give a time of 0 or more, with a decimal point if any, such as 1.5 (seconds), 20ms or 3us.');
}

/** "0-3,8" gives 0, 1, 2, 3, 8: in order, and each once. */
export function parseRanks(text: string): number[] {
  const parts = plain(text)
    .replace(/\s*-\s*/g, '-')
    .split(/[\s,;]+/)
    .filter(Boolean);
  const spans = parts.map((part) => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    return { first: Number(first), last: Number(last) };
  });
  if (spans.length === 0 || !spans.every(({ first, last }) => first <= last))
    throw new InputError('Give ranks and rising ranges of ranks, such as 0-3,8.');
  if (spans.some(({ last }) => last > HIGHEST_RANK)) throw new InputError(`Give ranks of at most ${HIGHEST_RANK}.`);

  const ranks: number[] = [];
  for (const { first, last } of spans.sort((a, b) => a.first - b.first))
    for (let rank = Math.max(first, (ranks.at(-1) ?? -1) + 1); rank <= last; rank++) ranks.push(rank);
  return ranks;
}
