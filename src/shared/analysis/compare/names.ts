import { NONE, type Region } from '../../trace/definitions';

/** Of run A, and of run B. */
export type Both<Value> = [Value, Value];
export type Side = 0 | 1;
export const sides = [0, 1] as const;

export const both = <Value>(of: (side: Side) => Value): Both<Value> => [of(0), of(1)];

/** The user's word that two names are one function, in either order, or that a name has no partner. */
export type NameRule = [name: string, partner: string | null];

/** A function as the two runs call it. A run that lacks it has null. */
export interface Name {
  names: Both<string | null>;
  pairedBy: 'name' | 'spelling' | 'computation' | 'user' | null;
}

/** Simulators have one name for all of a program's own work. */
const ALL_COMPUTATION = /^comp(ute|uting|utation)?$/i;

/** Names that say nothing of which program it is: those of simulators, of a thread's states, and `main`. */
export const isGeneralName = (name: string) =>
  ALL_COMPUTATION.test(name) ||
  /^(main|delay|noise|running|working|not created|eztrace \w+)$/.test(plainSpelling(name));

/** Without what tracers and compilers add: source places, signatures, modules, underscores and the profiling prefix. */
function plainSpelling(name: string): string {
  return name
    .replace(/ (\[\{|@).*$/s, '')
    .replace(/(?<!operator)\(.*$/s, '')
    .replace(/^[\w:*& ]*[ *&](?=[\w:]+$)/, (type) => (name.includes('(') && !name.includes(' (') ? '' : type))
    .replace(/^__\w+?_MOD_/, '')
    .toLowerCase()
    .replace(/^pmpi_|^(?=(send|recv)$)/, 'mpi_')
    .replace(/^openmp /, '!$$omp ')
    .replace(/(?<!_)_{1,2}$/, '')
    .replace(/^(mpi_\w+)_(f08|f|c)$/, '$1');
}

/** The names by their key. A key that several share is no evidence, and has null. */
function byKey(names: Set<string>, keyOf: (name: string) => string): Map<string, string | null> {
  const found = new Map<string, string | null>();
  for (const name of names) {
    const key = keyOf(name);
    if (key) found.set(key, found.has(key) ? null : name);
  }
  return found;
}

/** Equal names always pair, so a rule made for other runs does no harm. Then come the rules, and then guesses. */
export function pairNames(used: Both<Iterable<string>>, rules: NameRule[]): Name[] {
  const left = both((side) => new Set(used[side]));
  const paired: Name[] = [];
  const pair = (a: string | null, b: string | null, pairedBy: Name['pairedBy']) => {
    if ((a !== null && !left[0].has(a)) || (b !== null && !left[1].has(b))) return;
    if (a !== null) left[0].delete(a);
    if (b !== null) left[1].delete(b);
    paired.push({ names: [a, b], pairedBy });
  };
  const guess = (pairedBy: Name['pairedBy'], keyOf: (name: string) => string) => {
    const [a, b] = both((side) => byKey(left[side], keyOf));
    for (const [key, name] of a) {
      const partner = b.get(key);
      if (name && partner) pair(name, partner, pairedBy);
    }
  };

  for (const name of left[0]) pair(name, name, 'name');
  for (const [name, partner] of rules) {
    pair(name, partner, 'user');
    pair(partner, name, 'user');
  }
  guess('spelling', plainSpelling);
  guess('computation', (name) => (ALL_COMPUTATION.test(name) ? 'computation' : ''));
  for (const name of left[0]) pair(name, null, null);
  for (const name of left[1]) pair(null, name, null);
  return paired;
}

/** By region: its index in `names`, or NONE if it never ran. */
export function nameOfRegions(names: Name[], side: Side, regions: Region[]): Int32Array {
  const indexes = new Map(names.map((name, index) => [name.names[side], index]));
  return Int32Array.from(regions, ({ name }) => indexes.get(name) ?? NONE);
}

export const titleOfName = ({ names }: Name) => (names[0] ?? names[1]) as string;
