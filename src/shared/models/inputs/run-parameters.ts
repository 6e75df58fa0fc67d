import { InputError } from '../../base/input-error';
import { plainNumber } from './collector';
import { factorOf } from './units';

export type Parameters = Record<string, number>;

export interface RunFacts {
  name: string;
  ranks: number;
  /** CPU threads, of all ranks together. */
  threads: number;
}

const GENERIC_FILE = /^(traces?|eztrace_log|profile|summary)\.[\w.]+$/;
const ENDINGS = /(\.(otf2|cubex|prv|json|paje|trace|pftrace|gz|tar|tgz|zip))+$/i;
const NUMBER = String.raw`(\d+(?:[.,]\d+)?(?:e\d+)?)(?!\d)`;
/** "250k", "2M" and "64KiB". */
const SUFFIX = String.raw`([kmgt]i?)b?(?![a-z\d])`;
const NAME_THEN_NUMBER = new RegExp(`([a-z]+)[=_-]?${NUMBER}(?:${SUFFIX})?`, 'gi');
const NUMBER_THEN_NAME = new RegExp(`(?<![a-z\\d.,=])${NUMBER}(?![kmgt]i?b?(?![a-z\\d]))([a-z]{2,})(?![a-z\\d])`, 'gi');
/** If a number has eight digits in every run, and is not round, it is a date or the id of a job. */
const LEAST_ID = 1e7;

export const isRepetition = (name: string) =>
  /^(r|reps?|repeat|repetition|run|trial|try|job|jobid|slurm|id|seed|sample|index|#|no\.?|nr\.?)$/i.test(name);

/** The name of a run, and that of the folder around it. Tracers give every run's files the same name. */
function namesOf(path: string): [own: string, around?: string] {
  const [file = path, folder = file, above] = path.split(/[\\/]/).filter(Boolean).reverse();
  return GENERIC_FILE.test(file) ? [folder, above] : [file.replace(ENDINGS, ''), folder];
}

/**
 * A run's name begins with that of the folder around it, if that holds a parameter, or if the folder alone tells it
 * from another run: EZTrace gives all runs of a program one name.
 */
export function runNames(paths: string[]): string[] {
  const names = paths.map(namesOf);
  const folderMatters = varyingParameters(names.map(([, around = '']) => around)).size > 0;
  return names.map(([own, around]) =>
    folderMatters || names.some((other) => other[0] === own && other[1] !== around) ? `${around}/${own}` : own,
  );
}

/** "kripke.p8.d2.r1", "mm.x10y2,5", "size=2M_np=4" and "epoch_16proc". */
function parametersInName(name: string): Map<string, { value: number; isId: boolean }> {
  const found = new Map<string, { value: number; isId: boolean }>();
  const add = (key: string, digits: string, prefix = '') => {
    const number = Number(digits.replace(',', '.'));
    const isId = number >= LEAST_ID && !/e|0{5}$/i.test(digits) && !Number.isInteger(Math.log2(number));
    if (!isRepetition(key)) found.set(key, { value: number * factorOf(prefix), isId });
    return ' ';
  };
  const rest = name.replace(NUMBER_THEN_NAME, (_, number, key) => add(key, number));
  for (const [, key, number, prefix] of rest.matchAll(NAME_THEN_NUMBER)) add(key, number, prefix);
  return found;
}

const varies = (values: number[]) => values.some((value) => value !== values[0]);

/** By parameter that all names have: its values. Of two with the same values, the first counts. */
function varyingParameters(names: string[]): Map<string, number[]> {
  const inNames = names.map(parametersInName);
  const named = new Map<string, number[]>();
  for (const key of inNames[0]?.keys() ?? []) {
    const found = inNames.flatMap((parameters) => parameters.get(key) ?? []);
    const values = found.map(({ value }) => value);
    const isNew = ![...named.values()].some((other) => other.join() === values.join());
    if (found.length === names.length && varies(values) && isNew && !found.every(({ isId }) => isId))
      named.set(key, values);
  }
  return named;
}

/**
 * By run: the parameters that all names have and that vary. `p` is the number of ranks, and `t` that of threads in a
 * rank if it varies, unless the names use those letters for something else.
 */
export function guessParameters(runs: RunFacts[]): Parameters[] {
  const named = varyingParameters(runs.map(({ name }) => name));
  const columns = new Map<string, number[]>();
  const addMeasured = (letter: string, word: string, values: number[]) => {
    for (const [key, other] of named) if (other.join() === values.join()) named.delete(key);
    if (varies(values) || (letter === 'p' && named.size === 0)) columns.set(named.has(letter) ? word : letter, values);
  };
  addMeasured(
    'p',
    'ranks',
    runs.map(({ ranks }) => ranks),
  );
  addMeasured(
    't',
    'threads',
    runs.map(({ ranks, threads }) => Math.max(1, Math.round(threads / ranks))),
  );
  return runs.map((_, run) => Object.fromEntries([...columns, ...named].map(([key, values]) => [key, values[run]])));
}

/** "p=4 n=100", with spaces, commas or semicolons between them. */
export function parseParameters(text: string): Parameters {
  const pairs = text
    .normalize('NFKC')
    .trim()
    .replace(/\s*=\s*/g, '=')
    .split(/[\s,;]+(?=[^=,;]+=)/)
    .map((pair) => /^([^=]+)=(.*)$/.exec(pair) ?? []);
  const entries = pairs.map(([, name, value = '']) => [name, plainNumber(value)] as const);
  if (entries.every(([, value]) => value > 0)) return Object.fromEntries(entries);
  throw new InputError('Give names and numbers above 0, such as p=1024 or p=64,n=1e6. Write decimals with a point.');
}

export function describeParameters(parameters: Parameters): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}
