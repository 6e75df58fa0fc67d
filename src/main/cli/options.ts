import { Argument, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../shared/base/input-error';
import type { Cut } from '../../shared/convert/cut';
import { extentOf, type Manifest } from '../../shared/index/manifest';
import { formatSeconds } from '../../shared/text/format';
import { parseRanks, parseSeconds } from '../../shared/text/parse';
import type { RankNumber } from '../../shared/trace/definitions';
import { ranksNumbered } from '../../shared/trace/rank-numbers';
import type { Scope } from '../../shared/trace/scope';
import { UsageError } from './exit';

/** Makes a parser's complaint about a value a usage error that names the option. */
export function optionParser<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw error instanceof InputError ? new InvalidArgumentError(error.message) : error;
    }
  };
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\s*\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };
}

export const duration = optionParser(parseSeconds);

export const traceArgument = () => new Argument('<TRACE>', 'a trace file, its folder, or a folder written by "index"');
export const jsonOption = () => new Option('--json', 'print JSON, with times in seconds');
export const fromOption = () =>
  new Option('--from <TIME>', "begin this long after the trace's start, such as 1.5 (seconds) or 20ms").argParser(
    duration,
  );
export const toOption = () => new Option('--to <TIME>', "end this long after the trace's start").argParser(duration);
export const ranksOption = () =>
  new Option('--ranks <LIST>', 'only these ranks, such as 0-3,8').argParser(optionParser(parseRanks));

export interface ScopeOptions {
  from?: number;
  to?: number;
  ranks?: RankNumber[];
}

export function cutOf({ from, to, ranks }: Cut): Cut {
  if (to !== undefined && to <= (from ?? 0)) throw new UsageError('--to must be later than --from.');
  return { from, to, ranks };
}

/** The part of a trace that --from, --to and --ranks select. */
export function scopeOf(options: ScopeOptions, { definitions, blocks }: Manifest): Scope {
  const { from, to, ranks: numbers } = cutOf(options);
  const ranks = numbers && ranksNumbered(definitions, numbers);
  if (from === undefined && to === undefined) return { ranks };

  const { whole } = extentOf(blocks);
  const ticksAt = (seconds: number) => whole.from + Math.round(seconds * definitions.ticksPerSecond);
  const range = { from: ticksAt(from ?? 0), to: to === undefined ? Number.POSITIVE_INFINITY : ticksAt(to) };
  if (range.from > whole.to) {
    const length = formatSeconds((whole.to - whole.from) / definitions.ticksPerSecond);
    throw new InputError(`--from lies after the end of the trace, which lasts ${length}.`);
  }
  return { ranks, range };
}
