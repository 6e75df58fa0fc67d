import { InputError } from '../../base/input-error';
import { plainNumber } from './collector';

export type DecimalMark = '.' | ',';

const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?$/,
};

function readWith(mark: DecimalMark, cell: string): number {
  const text = cell.replace('−', '-');
  if (mark === '.') return plainNumber(GROUPED[mark].test(text) ? text.replace(/[, '’]/g, '') : text);
  if (GROUPED[mark].test(text)) return plainNumber(text.replace(/[. '’]/g, '').replace(',', '.'));
  return text.includes('.') ? Number.NaN : plainNumber(text.replace(',', '.'));
}

export const isNumeric = (cell: string) => !Number.isNaN(readWith('.', cell)) || !Number.isNaN(readWith(',', cell));

/** The mark that some cell leaves no doubt about, as "0,5" and "1,234.5" do. Null if none does, or cells disagree. */
export function decimalMarkOf(cells: Iterable<string>): DecimalMark | null {
  const marks = new Set<DecimalMark>();
  for (const cell of cells) {
    if (!/[.,]/.test(cell)) continue;
    const [point, comma] = [Number.isNaN(readWith('.', cell)), Number.isNaN(readWith(',', cell))];
    if (point !== comma) marks.add(point ? ',' : '.');
  }
  return marks.size === 1 ? [...marks][0] : null;
}

/** `mark` settles what "1,234" and "1.234" mean. */
export function spreadsheetNumber(cell: string, mark: DecimalMark | null): number {
  const [point, comma] = [readWith('.', cell), readWith(',', cell)];
  if (Number.isNaN(point) && Number.isNaN(comma))
    throw new InputError(`"${cell}" is not a number; write one such as 1.5 or 64 ms, and remove totals and notes.`);
  if (point === comma || Number.isNaN(comma)) return point;
  if (Number.isNaN(point)) return comma;
  if (mark) return mark === '.' ? point : comma;
  throw new InputError(`"${cell}" may mean ${point} or ${comma}; save numbers with a decimal point, between commas.`);
}
