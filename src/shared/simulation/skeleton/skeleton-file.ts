import { InputError } from '../../base/input-error';
import { sumOf } from '../../base/lists';
import type { TextFile } from '../../text/decode-text';
import { parseBytes, parseCount, parseShare } from '../../text/quantities';
import { choice } from '../../text/settings';
import { parseTime, readYaml, rounded, type Section, timeText, writeYaml } from '../yaml-file';
import { Grid } from './grid';
import { type LoopProgram, type Step, type StepKind, stepKinds } from './loop-program';
import { MOST_RANKS } from './settings';

export interface SkeletonFile extends LoopProgram {
  /** The path of its machine file, from its own folder. */
  machine: string | null;
}

const MOST_AXES = 3;
const CONDITIONS = ['rank', 'parity', 'iterations', 'every', 'first'];

/** The keys that a step must have, and those that it may have besides `CONDITIONS`. */
const keysOfStep: Partial<Record<StepKind, [required: string[], optional: string[]]>> = {
  compute: [['time'], ['noise', 'functions', 'shares']],
  waitall: [[], []],
  send: [['to', 'size'], []],
  recv: [['from'], []],
  sendrecv: [['to', 'from', 'size'], []],
  isend: [['to', 'size'], ['skip waits']],
  irecv: [['from'], ['skip waits']],
};
const COLLECTIVE_KEYS = ['size', 'root', 'skip waits'];

const oneOf = <Choice extends string>(...choices: readonly Choice[]) => choice('', choices, '').parse;
const fromZero = (text: string) => parseCount(text, 0);

function parseOffset(text: string): number {
  const [, minus, rest] = /^\s*([-−]?)(.*)$/s.exec(text) ?? [];
  return (minus ? -1 : 1) * fromZero(rest);
}

function stepOf(line: Section, axes: number): Step {
  const kind = line.required('do', oneOf(...stepKinds));
  const [required, optional] = keysOfStep[kind] ?? [[], COLLECTIVE_KEYS];
  line.allow(['do', ...required, ...optional, ...CONDITIONS]);
  for (const key of required) line.required(key, String);
  const list = <Value>(key: string, read: (text: string) => Value, length?: number) =>
    line.keys.includes(key) ? line.list(key, read, length) : undefined;
  const value = (key: string, read: (text: string) => number) => line.optional(key, read) ?? undefined;
  const functions = list('functions', String);
  const shares = list('shares', parseShare, functions?.length ?? 1);
  if (functions?.length === 0 || (shares && sumOf(shares) === 0))
    throw new InputError('A step that computes needs a function whose share is above 0.');
  return {
    do: kind,
    time: list('time', parseTime),
    noise: value('noise', parseTime),
    functions,
    shares,
    to: list('to', parseOffset, axes),
    from: list('from', parseOffset, axes),
    size: value('size', parseBytes),
    root: value('root', fromZero),
    skipWaits: value('skip waits', fromZero),
    rank: value('rank', fromZero),
    parity: list('parity', (text) => parseCount(text, 0, 1), axes),
    iterations: list('iterations', fromZero),
    every: value('every', parseCount),
    first: value('first', fromZero),
  };
}

/** It loads the YAML library, so import it lazily. */
export function parseSkeleton({ name, text }: TextFile): SkeletonFile {
  return readYaml(text, name, (file) => {
    file.allow(['grid', 'periodic', 'iterations', 'scaling', 'machine', 'before', 'loop', 'after']);
    for (const key of ['grid', 'loop']) file.required(key, String);
    const sizes = file.list('grid', parseCount);
    const periodic = file.keys.includes('periodic') ? file.list('periodic', oneOf('yes', 'no'), sizes.length) : [];
    const grid = new Grid(
      sizes,
      sizes.map((_, axis) => periodic[axis] === 'yes'),
    );
    if (sizes.length === 0 || sizes.length > MOST_AXES || grid.ranks > MOST_RANKS)
      throw new InputError(`"grid" must give the sizes of 1 to ${MOST_AXES} axes, for at most ${MOST_RANKS} ranks.`);
    return {
      grid,
      iterations: file.required('iterations', parseCount),
      scaling: file.optional('scaling', oneOf('weak', 'strong')) ?? 'weak',
      machine: file.optional('machine', String),
      before: file.list('before', parseTime),
      loop: file.sections('loop').map((line) => stepOf(line, sizes.length)),
      after: file.list('after', parseTime),
    };
  });
}

const oneOrList = <Value>(values: Value[] | undefined) => (values?.length === 1 ? values[0] : values);

function lineOf({ time, noise, functions, shares, size, skipWaits, ...step }: Step) {
  const { do: kind, to, from, ...rest } = step;
  return {
    do: kind,
    to: oneOrList(to),
    from: oneOrList(from),
    size: size === undefined ? undefined : `${size} B`,
    functions: oneOrList(functions),
    shares: shares && shares.length > 1 ? shares.map((share) => `${rounded(100 * share)}%`) : undefined,
    time: oneOrList(time?.map(timeText)),
    noise: noise ? timeText(noise) : undefined,
    'skip waits': skipWaits || undefined,
    ...rest,
  };
}

export function formatSkeleton(
  { grid, iterations, scaling, machine, before, loop, after }: SkeletonFile,
  notes: string[],
) {
  const file = {
    grid: grid.sizes,
    periodic: grid.periodic.map((joins) => (joins ? 'yes' : 'no')),
    iterations,
    scaling,
    machine,
    before: oneOrList(before.map(timeText)),
    loop: loop.map(lineOf),
    after: oneOrList(after.map(timeText)),
  };
  return writeYaml(file, notes);
}
