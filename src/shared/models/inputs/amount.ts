import { InputError } from '../../base/input-error';
import { plainNumber } from './collector';

export function amount(text: string): number {
  const value = plainNumber(text.normalize('NFKC').trim());
  if (value > 0) return value;
  throw new InputError('Give a number above 0, such as 0.3 or 8e9. Write decimals with a point.');
}
