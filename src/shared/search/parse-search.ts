import { InputError } from '../base/input-error';
import { parseRanks, parseSeconds } from '../text/parse';
import type { RankNumber } from '../trace/definitions';
import { compilePattern } from './pattern';

export type Quantity = 'duration' | 'waiting' | 'start' | 'rank';
export type Comparison = '<' | '<=' | '>' | '>=';

/** A bare `word` is a substring, or a pattern if no name holds it. A `phrase` is only ever a substring. */
export interface NameTerm {
  kind: 'word' | 'phrase' | 'exact' | 'pattern';
  text: string;
  negated: boolean;
}

/** A call must meet all of it. Limits on times are in seconds. */
export interface Search {
  names: NameTerm[];
  limits: { quantity: Quantity; comparison: Comparison; value: number }[];
  /** Null for any. */
  ranks: RankNumber[] | null;
}

/** `from` and `to` enclose the fault in `text`, which is the query as it was understood. */
export class SearchError extends InputError {
  constructor(
    readonly advice: string,
    readonly text: string,
    readonly from: number,
    readonly to: number,
  ) {
    super(`The search is wrong at character ${from + 1}, “${text.slice(from, to)}”. ${advice}`);
  }
}

const LONGEST_SEARCH = 20_000;

const quantities: Record<string, Quantity> = {
  dur: 'duration',
  duration: 'duration',
  wait: 'waiting',
  waiting: 'waiting',
  time: 'start',
  start: 'start',
  rank: 'rank',
  ranks: 'rank',
};

const OPERATOR = ':? *[<>]=?|==?|:(?!:)';
const TIME = String.raw`\+?[\d.]+(?:e[+-]?\d+)?(?: ?(?:[mnuμ]?s|min|h)(?![^ .-]))?`;
const tokens = {
  name: /^(-?)name *(==?|:(?!:)) */i,
  condition: new RegExp(`^(${Object.keys(quantities).join('|')}) *(${OPERATOR}) *`, 'i'),
  times: new RegExp(`^${TIME}(?: ?(?:-|\\.\\.) ?${TIME})?(?= |$)`, 'i'),
  ranks: /^\d+(?: ?(?:[-,]|\.\.) ?\d+)*,?(?= |$)/,
  misspelt: /^[a-z]+ ?(?:[<>]=?|!?=|:) ?\d[\d.,-]* ?(?:[mnuμ]?s|min|h)?(?= |$)/i,
  phrase: /^(["'`])(.*?)\1(?= |$)/,
  pattern: /^\/(.+?)\/i?(?= |$)/,
  word: /^[^ ]*/,
};

/** Evens out what editors, chat programs and input methods do to text. Names are compared in this form too. */
export function evened(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/[“”„«»]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}

class Parser {
  private readonly search: Search = { names: [], limits: [], ranks: null };
  private start = 0;
  private at = 0;

  constructor(private readonly text: string) {}

  parse(): Search {
    for (; this.at < this.text.length; this.start = ++this.at) {
      const condition = this.take('condition');
      if (condition) this.readCondition(quantities[condition[1].toLowerCase()], condition[2].replace(/[: ]/g, ''));
      else this.readName();
    }
    return this.search;
  }

  private take(token: keyof typeof tokens): RegExpExecArray | null {
    const found = tokens[token].exec(this.text.slice(this.at));
    this.at += found?.[0].length ?? 0;
    return found;
  }

  private takeWord(): string {
    return this.take('word')?.[0] ?? '';
  }

  private fail(advice: string): never {
    throw new SearchError(advice, this.text, this.start, this.at);
  }

  /** Places another parser's complaint. */
  private attempt<Value>(parse: () => Value): Value {
    try {
      return parse();
    } catch (error) {
      return this.fail(
        (error as Error).message.replace(/^Invalid regular expression: .*: (.*)$/, '$1 in the regular expression.'),
      );
    }
  }

  private readName(): void {
    const key = this.take('name');
    const hasMinus = !key && /^-[^ ]/.test(this.text.slice(this.at, this.at + 2));
    if (hasMinus) this.at++;
    const add = (kind: NameTerm['kind'], text: string) => {
      if (text === '') this.fail('Give the name of a function, or a part of it.');
      this.search.names.push({
        kind: key?.[2][0] === '=' && kind !== 'pattern' ? 'exact' : kind,
        text,
        negated: hasMinus || key?.[1] === '-',
      });
    };
    if (this.take('misspelt') || (hasMinus && this.take('condition')))
      this.fail(
        'Conditions read dur>1ms, wait>0, time:1s-2s or rank:0-3. To look for this as a name, put it in quotes.',
      );
    const phrase = this.take('phrase');
    const pattern = !phrase && this.take('pattern');
    if (phrase) add('phrase', phrase[2]);
    else if (pattern) {
      this.attempt(() => compilePattern(pattern[1]));
      add('pattern', pattern[1]);
    } else {
      const word = this.takeWord();
      if (word.startsWith('"')) this.fail('Close the quotation mark.');
      if (/^\/[^/]+$/.test(word)) this.fail('Close the regular expression with a second slash.');
      add('word', word);
    }
  }

  private readCondition(quantity: Quantity, operator: string): void {
    const isRank = quantity === 'rank';
    const value = this.take(isRank ? 'ranks' : 'times')?.[0] ?? this.takeWord();
    const limit = (comparison: Comparison, value: number) => this.search.limits.push({ quantity, comparison, value });
    if (/[<>]/.test(operator)) {
      if (isRank && !/^\d+$/.test(value)) this.fail('Give one rank to compare with, as in rank>3.');
      limit(operator as Comparison, isRank ? Number(value) : this.attempt(() => parseSeconds(value)));
    } else if (isRank) {
      // A call has one rank, so two lists can only mean either.
      const ranks = this.attempt(() => parseRanks(value.replaceAll('..', '-')));
      this.search.ranks = [...new Set([...(this.search.ranks ?? []), ...ranks])].sort((a, b) => a - b);
    } else {
      const [low, high] = this.readSpan(value);
      limit('>=', low);
      limit('<=', high);
    }
  }

  /** In "1-5ms", the unit holds for both ends. */
  private readSpan(value: string): [low: number, high: number] {
    const [, first = value, last = value] = /^(.*?[^e])(?:-|\.\.)(.+)$/i.exec(value) ?? [];
    const unit = /\d ?$/.test(first) ? (/\p{L}+$/u.exec(last)?.[0] ?? '') : '';
    const [low, high] = [first + unit, last].map((end) => this.attempt(() => parseSeconds(end)));
    if (low > high) this.fail('Give the smaller time first.');
    return [low, high];
  }
}

export function parseSearch(typed: string): Search {
  const text = evened(typed).replace(/[≥⩾]/g, '>=').replace(/[≤⩽]/g, '<=');
  if (text.length > LONGEST_SEARCH)
    throw new SearchError('Search for a shorter part of the name.', text, LONGEST_SEARCH, LONGEST_SEARCH + 1);
  if (text === '') throw new InputError('Give something to search for, such as MPI_Wait dur>1ms.');
  return new Parser(text).parse();
}
