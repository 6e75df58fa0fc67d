import { InputError } from '../../base/input-error';
import { plainText, type TextFile } from '../../text/decode-text';
import type { Measurements } from '../measurements';
import { at, Collector } from './collector';
import { readCsv } from './csv';
import { isExtrapText, readExtrapText } from './extrap-text';

/** Reads Extra-P's text, JSON and JSON Lines, and CSV. `parameters` names the columns of a CSV file that are such. */
export async function readMeasurements(files: TextFile[], parameters?: string[]): Promise<Measurements> {
  const collector = new Collector();
  for (const { name, text: saved } of files) {
    const text = plainText(saved).replace(/^```.*$/gm, '');
    const json = /^\s*(\{|\[\s*\{)/.test(text) ? await import('./extrap-json') : null;
    const before = collector.size;
    at(name, () => {
      if (!text.trim()) throw new InputError('it is empty.');
      if (json) json.readExtrapJson(text, collector);
      else if (isExtrapText(text)) readExtrapText(text, collector);
      else readCsv(text, collector, parameters);
      if (collector.size === before) throw new InputError('it holds no measurements.');
    });
  }
  return collector.finish();
}
