import { InputError } from '../../base/input-error';
import { at, type Collector, DEFAULT_METRIC, plainNumber, WHOLE_PROGRAM } from './collector';

export const isExtrapText = (text: string) => /^\s*PARAMETER\s/im.test(text) && /^\s*(POINTS|DATA)\b/im.test(text);

function numbersIn(text: string): number[] {
  return (text.match(/\S+/g) ?? []).map((word) => {
    const value = plainNumber(word);
    if (!Number.isNaN(value)) return value;
    throw new InputError(`"${word}" is not a number; use a decimal point, and spaces between numbers.`);
  });
}

/** "2 4 8", "(2 100) (4 100)" or "((2)(100)) ((4)(100))". */
function pointsIn(text: string, parameters: number): number[][] {
  const groups = text.replace(/\(\s*([^()\s]+)\s*\)/g, ' $1 ').split(/[()]/);
  if (parameters === 1) return numbersIn(groups.join(' ')).map((value) => [value]);
  return groups.map(numbersIn).filter((values) => values.length > 0);
}

/** Extra-P's text format: a REGION or METRIC line is followed by one DATA line for each of the POINTS. */
export function readExtrapText(text: string, collector: Collector): void {
  const parameters: string[] = [];
  const points: number[] = [];
  let [region, metric, filled] = [WHOLE_PROGRAM, DEFAULT_METRIC, 0];
  const endBlock = () => {
    if (filled > 0 && filled < points.length)
      throw new InputError(`${region} ends after ${filled} DATA lines, but there are ${points.length} POINTS.`);
    filled = 0;
  };

  function readLine(keyword: string, rest: string): void {
    if (keyword === 'DATA') {
      if (filled === points.length)
        throw new InputError(`${region} has more DATA lines than the ${points.length} POINTS listed before it.`);
      for (const value of numbersIn(rest)) collector.add(points[filled], region, metric, value);
      filled++;
      return;
    }
    endBlock();
    if (keyword === 'REGION') region = rest;
    else if (keyword === 'METRIC') metric = rest;
    else if (keyword === 'PARAMETER') parameters.push(...rest.split(/\s+/));
    else if (keyword === 'POINTS')
      for (const values of pointsIn(rest, parameters.length)) points.push(collector.point([...parameters], values));
    else throw new InputError(`"${keyword}" is unknown; use PARAMETER, POINTS, METRIC, REGION or DATA.`);
  }

  for (const [index, line] of text.split('\n').entries()) {
    const [, keyword, rest] = /^\s*([^\s#(]+)(.*)/.exec(line) ?? [];
    if (keyword) at(`line ${index + 1}`, () => readLine(keyword.toUpperCase(), rest.trim()));
  }
  at('at its end', endBlock);
}
