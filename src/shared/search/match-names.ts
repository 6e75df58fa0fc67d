import type { Region } from '../trace/definitions';
import { evened, type NameTerm } from './parse-search';
import { compilePattern } from './pattern';

type Test = (name: string) => boolean;

function testOfParts(parts: string[]): Test {
  const folded = parts.map((part) => part.toLowerCase());
  return (name) => {
    const lower = name.toLowerCase();
    let at = 0;
    return folded.every((part) => {
      const found = lower.indexOf(part, at);
      at = found + part.length;
      return found >= 0;
    });
  };
}

/** What a word that no name holds may mean instead: `MPI_Wait()`, `MPI_*all`, or `^MPI_(Send|Recv)`. */
function secondReading(word: string): Test {
  if (/^[\w:]+\(\)$/.test(word)) return testOfParts([word.slice(0, -2)]);
  if (!/[\\^$+?|()[\]{}]|\.\*/.test(word)) return testOfParts(word.split('*'));
  try {
    return compilePattern(word);
  } catch (error) {
    if (error instanceof SyntaxError) return () => false;
    throw error;
  }
}

function testOf({ kind, text }: NameTerm, names: string[]): Test {
  if (kind === 'exact') return (name) => name === text;
  if (kind === 'pattern') return compilePattern(text);
  const holds = testOfParts([text]);
  return kind === 'phrase' || names.some(holds) ? holds : secondReading(text);
}

/** By region, 1 if its name meets all terms. */
export function matchNames(regions: Region[], terms: NameTerm[]): Uint8Array {
  const names = regions.map(({ name }) => evened(name));
  const matches = new Uint8Array(regions.length).fill(1);
  for (const term of terms) {
    const test = testOf(term, names);
    for (const [region, name] of names.entries())
      if (matches[region] && test(name) === term.negated) matches[region] = 0;
  }
  return matches;
}
