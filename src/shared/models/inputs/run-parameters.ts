import { InputError } from '../../base/input-error';
import { plainNumber } from './collector';

export type Parameters = Record<string, number>;

export interface RunFacts {
  name: string;
  ranks: number;
  /** CPU threads, of all ranks together. */
  threads: number;
}

const GENERIC_FILE = /^(traces?|eztrace_log|profile|summary)\.[\w.]+$/;
const ENDINGS = /(\.(otf2|cubex|prv|json|paje|trace|pftrace|gz|tar|tgz|zip))+$/i;
/** Longer numbers are dates or the ids of jobs. */
const NUMBER = String.raw`(\d{1,7}(?:\.\d+)?(?:e\d+)?)(?!\d)`;
const NAME_THEN_NUMBER = new RegExp(`([a-z]+)[=_-]?${NUMBER}(k(?![a-z\\d]))?`, 'gi');
const NUMBER_THEN_NAME = new RegExp(`(?<![a-z\\d.=])${NUMBER}([a-z]{2,})(?![a-z\\d])`, 'gi');

export const isRepetition = (name: string) =>
  /^(r|reps?|repeat|repetition|run|trial|try|job|jobid|slurm|id|seed)$/i.test(name);

/** The name of a run, and that of the folder around it. Tracers give every run's files the same name. */
function namesOf(path: string): [own: string, around?: string] {
  const [file = path, folder = file, above] = path.split(/[\\/]/).filter(Boolean).reverse();
  return GENERIC_FILE.test(file) ? [folder, above] : [file.replace(ENDINGS, ''), folder];
}

/** Runs of one name, as EZTrace gives to all of a program, are told apart by the folders around them. */
export function runNames(paths: string[]): string[] {
  const names = paths.map(namesOf);
  return names.map(([own, around]) =>
    names.some((other) => other[0] === own && other[1] !== around) ? `${around}/${own}` : own,
  );
}

/** "kripke.p8.d2.r1", "mm.x10y25", "size=100_np=4" and "epoch_16proc". */
function parametersInName(name: string): Parameters {
  const found = new Map<string, number>();
  const rest = name.replace(NUMBER_THEN_NAME, (_, number, key) => {
    found.set(key, Number(number));
    return ' ';
  });
  for (const [, key, number, thousands] of rest.matchAll(NAME_THEN_NUMBER))
    found.set(key, Number(number) * (thousands ? 1000 : 1));
  return Object.fromEntries([...found].filter(([key]) => !isRepetition(key)));
}

/**
 * By run: the parameters that all names have and that vary. `p` is the number of ranks, and `t` that of threads in a
 * rank if it varies, unless the names use those letters for something else.
 */
export function guessParameters(runs: RunFacts[]): Parameters[] {
  const inNames = runs.map(({ name }) => parametersInName(name));
  const varies = (values: number[]) => values.some((value) => value !== values[0]);
  const named = new Map(
    Object.keys(inNames[0] ?? {})
      .map((key) => [key, inNames.map((parameters) => parameters[key])] as const)
      .filter(([, values]) => values.every((value) => typeof value === 'number') && varies(values)),
  );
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
