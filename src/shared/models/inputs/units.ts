import { InputError } from '../../base/input-error';
import { parseSeconds } from '../../text/parse';
import { isNumeric } from './spreadsheet-numbers';

/** What a number is multiplied by, and the unit that it then has. */
export interface Scale {
  unit: string;
  factor: number;
}

/** k, M, G and T are powers of 1000, and Ki, Mi, … of 1024. */
export function factorOf(prefix: string): number {
  return (/i$/i.test(prefix) ? 1024 : 1000) ** (prefix ? 'kmgt'.indexOf(prefix[0].toLowerCase()) + 1 : 0);
}

const SPELLED_OUT: [RegExp, string][] = [
  [/^sec(s|onds?)?$/i, 's'],
  [/^(msecs?|milliseconds?)$/i, 'ms'],
  [/^(usecs?|microseconds?)$/i, 'us'],
  [/^(nsecs?|nanoseconds?)$/i, 'ns'],
  [/^min(s|utes?)$/i, 'min'],
  [/^hours?$/i, 'h'],
];

/** Times become seconds. Other units stay as they are. */
export function scaleOfHeading(text: string): Scale {
  const unit = SPELLED_OUT.find(([pattern]) => pattern.test(text))?.[1] ?? text;
  return /^([mnuµμ]?s|min|h)$/.test(unit) ? { unit: 's', factor: parseSeconds(`1${unit}`) } : { unit, factor: 1 };
}

/** The cells of one column may have different prefixes, so these are taken out too. */
function scaleOfCell(text: string): Scale {
  const [, prefix, unit] = /^([kKMGT]i?)(|B|B\/s|Hz|J|W|flops?|flop\/s)$/i.exec(text) ?? [];
  return prefix && !prefix.startsWith('m') ? { unit, factor: factorOf(prefix) } : scaleOfHeading(text);
}

export interface Amount {
  /** As the spreadsheet wrote it. */
  number: string;
  /** Null if the cell has no unit. */
  scale: Scale | null;
}

/** "64", "1,5 ms", "250k", "1:02:03" or "1m2.5s". Null for any other text. */
export function amountIn(cell: string): Amount | null {
  if (isNumeric(cell)) return { number: cell, scale: null };
  const [, hours = 0, minutes, seconds, decimals = ''] =
    /^(\d+):(\d\d):(\d\d)(?:[.,](\d+))?$/.exec(cell) ?? /^()(\d+)m(\d+)(?:[.,](\d+))?s$/.exec(cell) ?? [];
  if (seconds) {
    const whole = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
    return { number: `${whole}${decimals}`, scale: { unit: 's', factor: 10 ** -decimals.length } };
  }
  const [, number = '', space, text] = /^(.*\d)( ?)([\p{L}%][\p{L}/]*)$/u.exec(cell) ?? [];
  if (!isNumeric(number)) return null;
  const scale = scaleOfCell(text);
  // "3d" is a name, but "3 J" is an amount.
  return space || scale.factor !== 1 || /^[sB%]$/.test(scale.unit) ? { number, scale } : null;
}

/** The one unit of some amounts. A cell without a unit has that of the heading. */
export function commonUnit(amounts: Amount[], heading: Scale): string {
  const units = new Set(
    amounts.filter(({ number, scale }) => scale || number !== '0').map(({ scale }) => (scale ?? heading).unit),
  );
  if (units.size <= 1) return [...units][0] ?? heading.unit;
  const list = [...units].map((unit) => unit || 'none').join(', ');
  throw new InputError(`its cells have different units (${list}); give all the same, or put the unit in the heading.`);
}
