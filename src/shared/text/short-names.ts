import { grouped } from '../base/lists';

// Templates, signatures and paths fill a label before the word that tells the function has begun.

/** The first pattern that fits a name gives its short form. */
const spellings: [pattern: RegExp, short: string][] = [
  [/^(?:.*[/\\])?([^/\\]+)[/\\]__init__\.py\(\d+\): (.+)$/, '$1.$2'],
  [/^(?:.*[/\\])?([^/\\]+)\.py\(\d+\): (.+)$/, '$1.$2'],
  [/^<built-in method (\w+) of (?:\w+\.)*(\w{1,20}) object at \w+>$/, '$2.$1'],
  [/^<built-in (?:function|method) (\w+)(?: .*)?>$/, '$1'],
  [/^enumerate\((\w+)\)#.*\.__next__$/, '$1.__next__'],
  [/^Optimizer\.\w+#(\w+\.\w+)$/, '$1'],
  [/^nn\.Module: (.+)$/, '$1'],
  [/^autograd::engine::(evaluate_function: .+)$/, '$1'],
  [/^([^@]+@)[^@]*[/\\]([^/\\]+:\d+)$/, '$1$2'],
  [/^__\w+?_MOD_(\w+)$/, '$1'],
];

/** No real name is as long, and patterns must not take seconds over one. */
const LONGEST_PARSED = 4000;

/** The scopes of a name as the Itanium C++ ABI mangles it: each is its length, then its letters. */
function scopesOfMangled(name: string): string[] {
  const scopes: string[] = [];
  let rest = name.replace(/^_Z(NK?|L)?(St)?/, '');
  for (let digits = /^\d+/.exec(rest); digits; digits = name[2] === 'N' ? /^\d+/.exec(rest) : null) {
    const end = digits[0].length + Number(digits[0]);
    scopes.push(rest.slice(digits[0].length, end));
    rest = rest.slice(end);
  }
  return scopes;
}

const BRACKET_OR_TEXT = /[<({[\]})>]|[^<({[\]})>]+/g;

/** Without return type, template arguments and parameters. Empty if the name is no C++ signature. */
function scopesOfSignature(name: string): string[] {
  if (!/\w[<(]|::.*::/.test(name)) return [];
  const operator = /\boperator ?(\(\)|new\b|delete\b|[^\w\s(]+)/g;
  const operators: string[] = [];
  const plain = name.replace(operator, (found) => `operator${operators.push(found) - 1}`);
  let [bare, depth] = ['', 0];
  for (const piece of plain.match(BRACKET_OR_TEXT) ?? []) {
    if (depth === 0 && piece === '{') bare += 'lambda';
    if ('<({['.includes(piece)) depth++;
    else if ('>)}]'.includes(piece)) bare += --depth === 0 && piece === ')' ? ')' : '';
    else if (depth === 0) bare += piece;
  }
  // People write brackets into the names of their own phases too, as in "solve(coarse) twice" or "step(12)".
  const isProse = /\)(?!$|::| const\b| ?&| *$)|: /.test(bare) || /\(\d+\)$/.test(name);
  const words = bare.replace(/\)| const\b/g, '').trim();
  const hasOtherWords = words.includes(' ') && !/::|<|^void /.test(name);
  if (depth !== 0 || isProse || hasOtherWords || !/^[\w:~*& ]+$/.test(words)) return [];
  const scopes = words.slice(words.lastIndexOf(' ') + 1).split('::');
  return scopes.filter(Boolean).map((scope) => scope.replace(/^operator(\d+)$/, (_, at) => operators[Number(at)]));
}

/** What is left of one name without its paths, namespaces and types. A method keeps its class. */
export function shortName(name: string): string {
  if (name.length > LONGEST_PARSED) return name;
  const spelling = spellings.find(([pattern]) => pattern.test(name));
  if (spelling) return name.replace(...spelling);
  const [own, outer] = (name.startsWith('_Z') ? scopesOfMangled(name) : scopesOfSignature(name)).reverse();
  if (!own) return name;
  return outer && (/^_?[A-Z]/.test(outer) || own.startsWith('operator')) ? `${outer}::${own}` : own;
}

const PLAIN_TYPES = /^(\d+\w{0,2}|void|bool|char|short|int|long|float|double|unsigned|const|true|false|lambda)$/;

/** The words of a name but its namespaces and addresses, with numbers and plain types last. */
function wordsOf(name: string): string[] {
  const words = [...new Set(name.slice(0, LONGEST_PARSED).match(/\b(?!0x|namespace|anonymous|operator)\w+\b(?!::)/g))];
  return words.sort((a, b) => Number(PLAIN_TYPES.test(a)) - Number(PLAIN_TYPES.test(b)));
}

/** Adds to each of several names with one short form the word of its own that most sets it apart. */
function toldApart(short: string, names: string[]): string[] {
  const words = names.map(wordsOf);
  const counts = new Map<string, number>();
  for (const word of words.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.map((own, at) => {
    const sharers = (word: string) => counts.get(word) ?? 0;
    const telling = own.filter((word) => sharers(word) < names.length && !short.includes(word));
    // A functor's name says more than a type, even if a few others have it too.
    const named = telling.filter((word) => !PLAIN_TYPES.test(word));
    const [word] = (named.length > 0 ? named : telling).sort((a, b) => sharers(a) - sharers(b));
    if (!word || names[at] === short) return short;
    return names[at].includes(`${short}<`) ? `${short}<${word}>` : `${short} (${word})`;
  });
}

/** Fewer are shortened in a few milliseconds. */
export const MANY_NAMES = 2000;
const known = new WeakMap<object, string[]>();

/** The short names of a trace's functions, by region. Those that would read the same get a word that differs. */
export function shortNames(regions: readonly { name: string }[]): string[] {
  const remembered = known.get(regions);
  if (remembered?.length === regions.length) return remembered;
  const shortOf = new Map<string, string>();
  for (const [short, names] of grouped(new Set(regions.map(({ name }) => name)), shortName)) {
    const distinct = names.length > 1 ? toldApart(short, names) : [short];
    for (const [at, name] of names.entries()) shortOf.set(name, distinct[at]);
  }
  const found = regions.map(({ name }) => shortOf.get(name) ?? name);
  known.set(regions, found);
  return found;
}

/** Whether the letters of `word` occur in `text` in their order. */
function spells(text: string, word: string): boolean {
  let at = 0;
  for (let letter = 0; letter < word.length && at >= 0; letter++) at = text.indexOf(word[letter], at) + 1 || -1;
  return at >= 0;
}

/** One of `shortNames`, without shortening the names that cannot read the same. */
export function shortNameOf(regions: readonly { name: string }[], region: number): string {
  if (regions.length < MANY_NAMES || known.has(regions)) return shortNames(regions)[region];
  // Shortening only leaves letters out, but for the dot between two words and the word for a brace.
  const lastWord = /\w*$/.exec(shortName(regions[region].name).slice(-100))?.[0] ?? '';
  const rivals = regions.filter(({ name }) => name.includes('{') || spells(name, lastWord));
  return rivals.length < MANY_NAMES ? shortNames(rivals)[rivals.indexOf(regions[region])] : shortNames(regions)[region];
}
