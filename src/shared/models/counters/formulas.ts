import jsep from 'jsep';
import { InputError } from '../../base/input-error';
import { counts, type Processor, processors, type Quantity, quantities } from './processors';

// Counters have names such as "UOPS_ISSUED.ANY" and "UOPS_ISSUED:ANY".
jsep.addIdentifierChar('.');
jsep.addIdentifierChar(':');

/** A quantity's value from those of a trace's counters. */
export type Evaluate = (counters: ArrayLike<number>) => number;

export interface Derived {
  evaluate: Evaluate;
  formula: string;
  processor: string;
}

const OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** Tools differ in case and punctuation, and put the source first, as in "perf::". */
const keyOf = (name: string) =>
  name
    .replace(/^.*::/, '')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();

/** Null if a name in it stands for nothing. */
export function compileFormula(formula: string, lookUp: (name: string) => Evaluate | null): Evaluate | null {
  const fault = (cause: string) =>
    new InputError(`"${formula}" is not a formula (${cause}); use counters, numbers, + - * / and brackets.`);
  function compile(expression: jsep.Expression): Evaluate | null {
    const node = expression as jsep.CoreExpression;
    if (node.type === 'Identifier') return lookUp(node.name);
    if (node.type === 'Literal' && typeof node.value === 'number') return () => node.value as number;
    if (node.type !== 'BinaryExpression' || !Object.hasOwn(OPERATORS, node.operator))
      throw fault('it holds other things');
    const [left, right, apply] = [compile(node.left), compile(node.right), OPERATORS[node.operator]];
    return left && right && ((counters) => apply(left(counters), right(counters)));
  }
  let tree: jsep.Expression;
  try {
    tree = jsep(formula);
  } catch (error) {
    throw fault((error as Error).message);
  }
  return compile(tree);
}

/** Finds a formula for each quantity among the counters that a trace has. A user's processor is asked first. */
export class Formulas {
  private readonly counters: Map<string, number>;
  private readonly processors: Processor[];

  constructor(counterNames: string[], own?: Processor | null) {
    this.counters = new Map(counterNames.map((name, counter) => [keyOf(name), counter]));
    this.processors = own ? [own, ...processors] : processors;
  }

  find(quantity: Quantity, open: Quantity[] = []): Derived | null {
    for (const processor of this.processors) {
      const derived = this.findIn(processor, quantity, open);
      if (derived) return derived;
    }
    return null;
  }

  /** The quantities as one processor defines them, if it can give all that are `needed`. */
  findTogether<Name extends Quantity>(needed: Name[], optional: Name[]): Map<Name, Derived> | null {
    for (const processor of this.processors) {
      const found = new Map<Name, Derived>();
      for (const name of [...needed, ...optional]) {
        const derived = this.findIn(processor, name, []);
        if (derived) found.set(name, derived);
      }
      if (needed.every((name) => found.has(name))) return found;
    }
    return null;
  }

  /** `open` are the quantities being worked out. Inside its own formula, a quantity's name is that of a counter. */
  private findIn(processor: Processor, quantity: Quantity, open: Quantity[]): Derived | null {
    const within = [...open, quantity];
    const lookUp = (name: string): Evaluate | null => {
      const other = quantities.find((each) => keyOf(each) === keyOf(name).replaceAll('_', ''));
      if (other && !within.includes(other)) {
        const derived =
          this.findIn(processor, other, within) ?? (counts.includes(other) ? this.find(other, within) : null);
        if (derived) return derived.evaluate;
      }
      const counter = this.counters.get(keyOf(name));
      return counter === undefined ? null : (counters) => counters[counter];
    };
    for (const formula of processor.formulas[quantity] ?? []) {
      const evaluate = compileFormula(formula, lookUp);
      if (evaluate) return { evaluate, formula, processor: processor.name };
    }
    return null;
  }
}
