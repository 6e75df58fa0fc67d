import { InputError } from '../base/input-error';

const DECIMAL: Record<string, number> = { '': 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12 };
const BINARY: Record<string, number> = { k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };

/** A number, and the unit after it in its own case. */
function split(text: string): [number, string] {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
  const [, number, unit = ''] = /^\+?((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([\p{L}%/ ]*)$/iu.exec(plain) ?? [];
  return [Number(number), unit.replaceAll(' ', '')];
}

function checked(value: number, advice: string): number {
  if (Number.isFinite(value)) return value;
  throw new InputError(advice);
}

/** "Gb" may be meant as bits or as bytes, so it is no unit here. */
function bytesPerUnit(unit: string): number {
  const [, prefix, binary, base] = /^([kmgt]?)(i?)(b|bytes?|bits?)$/i.exec(unit) ?? [];
  if (base === undefined || (base === 'b' && !binary)) return Number.NaN;
  return (binary ? BINARY : DECIMAL)[prefix.toLowerCase()] / (/^bit/i.test(base) ? 8 : 1);
}

/** "8192", "8 KiB", "1.5MB". */
export function parseBytes(text: string): number {
  const [number, unit] = split(text);
  return checked(Math.round(number * bytesPerUnit(unit || 'B')), 'Give a size such as 512 (bytes), 8KiB or 1.5MB.');
}

/** "12.5 GB/s", "100 Gbit/s", in bytes per second. */
export function parseBandwidth(text: string): number {
  const [number, unit] = split(text);
  const value = unit.endsWith('/s') ? number * bytesPerUnit(unit.slice(0, -2)) : 0;
  return checked(value || Number.NaN, 'Give a bandwidth above 0 with its unit, such as 12.5GB/s or 100Gbit/s.');
}

export function parseHertz(text: string): number {
  const [number, unit] = split(text);
  const value = number * DECIMAL[/^(.?)hz$/.exec(unit.toLowerCase())?.[1] ?? 'none'];
  return checked(value || Number.NaN, 'Give a frequency above 0 with its unit, such as 2.4GHz.');
}

/** "5%" or "0.05". */
export function parseShare(text: string): number {
  const [number, unit] = split(text);
  return checked(
    unit === '%' ? number / 100 : unit ? Number.NaN : number,
    'Give a number of 0 or more, such as 0.5 or 5%.',
  );
}

/** A bare "5" is more likely to mean 5% than 500%. */
export function parseNoise(text: string): number {
  const share = parseShare(text);
  return checked(share < 1 || split(text)[1] === '%' ? share : Number.NaN, 'Give the noise in per cent, such as 5%.');
}

export function parseCount(text: string, least = 1, most = Number.MAX_SAFE_INTEGER): number {
  const [number, unit] = split(text);
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  const fits = !unit && Number.isInteger(number) && number >= least && number <= most;
  return checked(fits ? number : Number.NaN, `Give a whole number, ${range}.`);
}

/** Parses a value, and names it in any complaint. */
export function parseNamed<Value>(name: string, text: string, parse: (text: string) => Value): Value {
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${name} is "${text}". ${error.message}`) : error;
  }
}
