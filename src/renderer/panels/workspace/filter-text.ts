import { InputError } from '../../../shared/base/input-error';
import { parseRanks } from '../../../shared/text/parse';
import type { Definitions, Rank } from '../../../shared/trace/definitions';
import { ranksNumbered } from '../../../shared/trace/rank-numbers';

/** Null for no text. */
export function ranksFrom(text: string, definitions: Definitions): Rank[] | null {
  return text === '' ? null : ranksNumbered(definitions, parseRanks(text));
}

export function tagFrom(text: string): number | undefined {
  if (text === '') return undefined;
  if (!/^-?\d{1,10}$/.test(text.normalize('NFKC'))) throw new InputError('Give one whole number, such as 42.');
  return Number(text.normalize('NFKC'));
}

/** "512", "1,024", "64k", "1.5 MiB". As in MPI's own settings, k is 1024; only kB, MB and GB are powers of 1000. */
export function bytesFrom(text: string): number | undefined {
  if (text === '') return undefined;
  const pattern = /^((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)\s*(?:([kmgt])(i?b?)|b|bytes?)?$/;
  const [, number, prefix, ending] = pattern.exec(text.normalize('NFKC').toLowerCase()) ?? [];
  if (number === undefined || (!prefix && number.includes('.')))
    throw new InputError('Give a size such as 512, 64 KiB or 1.5 MB. Write decimals with a point.');
  const power = prefix ? 'kmgt'.indexOf(prefix) + 1 : 0;
  return Math.round(Number(number.replaceAll(',', '')) * (ending === 'b' ? 1000 : 1024) ** power);
}
