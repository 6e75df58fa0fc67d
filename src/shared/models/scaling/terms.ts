/** x^exponent · log2(x)^logs, of one parameter. */
export interface Factor {
  exponent: number;
  logs: number;
}

/** A product, with one factor for each parameter. */
export type Term = Factor[];

export const ONE: Factor = { exponent: 0, logs: 0 };

const EXPONENTS_BY_MOST_LOGS = [
  [4 / 5, 5 / 3, 7 / 4, 9 / 4, 7 / 3, 8 / 3, 11 / 4],
  [5 / 4, 4 / 3, 3],
  [0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 3 / 2, 2, 5 / 2],
];

export const isOne = ({ exponent, logs }: Factor) => exponent === 0 && logs === 0;

/** Extra-P's 42, the simplest first, so that they win a tie. */
export const risingFactors: Factor[] = EXPONENTS_BY_MOST_LOGS.flatMap((exponents, mostLogs) =>
  exponents.flatMap((exponent) => Array.from({ length: mostLogs + 1 }, (_, logs) => ({ exponent, logs }))),
)
  .filter((factor) => !isOne(factor))
  .sort((a, b) => denominatorOf(a.exponent) - denominatorOf(b.exponent) || a.logs - b.logs);

/** For strong scaling. Below x^-1 a logarithm would make the term rise first, over the whole measured range. */
export const fallingFactors: Factor[] = risingFactors
  .filter(({ exponent, logs }) => logs === 0 || (logs === 1 && Number.isInteger(exponent) && exponent > 0))
  .map(({ exponent, logs }) => ({ exponent: -exponent, logs }));

function denominatorOf(exponent: number): number {
  return [1, 2, 3, 4].find((denominator) => Number.isInteger(exponent * denominator)) ?? 5;
}

export function termAt(term: Term, at: number[]): number {
  let product = 1;
  for (let axis = 0; axis < term.length; axis++)
    product *= at[axis] ** term[axis].exponent * Math.log2(at[axis]) ** term[axis].logs;
  return product;
}

function power(base: string, exponent: number): string[] {
  if (exponent === 0 || exponent === 1) return exponent ? [base] : [];
  const denominator = denominatorOf(exponent);
  const text = denominator === 1 ? String(exponent) : `${Math.round(exponent * denominator)}/${denominator}`;
  return [/^\d+$/.test(text) ? `${base}^${text}` : `${base}^(${text})`];
}

/** "p^(3/2) * log2(n)". The constant term is "". */
export function describeTerm(term: Term, parameters: string[]): string {
  return term
    .flatMap(({ exponent, logs }, axis) => [
      ...power(parameters[axis], exponent),
      ...power(`log2(${parameters[axis]})`, logs),
    ])
    .join(' * ');
}

export function describeSum(terms: { coefficient: number; term: string }[]): string {
  const parts = terms.map(({ coefficient, term }, index) => {
    const size = Number(Math.abs(coefficient).toPrecision(4));
    const number = size >= 1e6 || size < 1e-4 ? size.toExponential() : String(size);
    const sign = coefficient < 0 ? (index ? ' - ' : '-') : index ? ' + ' : '';
    return `${sign}${number}${term && ` * ${term}`}`;
  });
  return parts.join('') || '0';
}
