import { maxOf, sumOf } from '../../base/lists';
import { meanOf } from '../../base/statistics';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex } from '../../trace/definitions';
import type { Part } from '../experiments/part';
import type { UnevenCode } from './uneven-code';
import type { Shape } from './unevenness';

/** A member with less than this share of the busiest one's time has no real part in the code. */
const NO_PART = 0.05;
/** Code is serial if one member runs it, or one of each so many, as the roots of groups do. */
const LEAST_GROUP = 4;
/** Code in which the same members are slow, to this correlation, has the same cause. */
const SAME_MEMBERS = 0.9;

/** From so many times of all members, their distribution tells random work from noise. */
const LEAST_TIMES = 500;

type Pattern = 'serial' | 'inTurn' | Exclude<Shape, 'recurring'>;

/** Pieces of code that are uneven for one reason, the most uneven one first. */
export interface UnevenCause {
  pattern: Pattern;
  codes: UnevenCode[];
}

/** The members that have a real part in the code. */
export function runnersOf({ totals }: UnevenCode): number[] {
  const least = NO_PART * maxOf(totals);
  return [...totals.keys()].filter((member) => totals[member] > least);
}

function patternsOf(code: UnevenCode): Pattern[] {
  const runners = runnersOf(code).length;
  if (runners > 1 && code.isOneAtATime && !code.shapes.includes('recurring')) return ['inTurn'];
  const patterns = code.shapes.map((shape) => (shape === 'recurring' ? 'steady' : shape));
  return runners === 1 || (patterns.includes('steady') && runners * LEAST_GROUP <= code.pool.length)
    ? ['serial']
    : patterns;
}

function correlation(one: Float64Array, other: Float64Array): number {
  const [a, b] = [one, other].map((values) => {
    const mean = meanOf(values);
    return values.map((value) => value - mean);
  });
  const product = (x: Float64Array, y: Float64Array) => sumOf(x, (value, index) => value * y[index]);
  return product(a, b) / Math.sqrt(product(a, a) * product(b, b));
}

/** Whether it has too few times to show that it varies in another way than the greater noise before the same call. */
function isAmidNoise(code: UnevenCode, all: UnevenCode[]): boolean {
  const noisy = all.filter(({ shapes, before }) => shapes.includes('noise') && before[0] === code.before[0]);
  const isUnsure = !code.isRare && code.rounds * code.pool.length < LEAST_TIMES;
  return isUnsure && sumOf(noisy, ({ weight }) => weight) > code.weight;
}

export function byCause(all: UnevenCode[]): UnevenCause[] {
  const causes: UnevenCause[] = [];
  for (const code of [...all].sort((a, b) => b.weight - a.weight)) {
    const mayBeNoise = isAmidNoise(code, all);
    for (const pattern of patternsOf(code).map((own) => (own === 'mixed' && mayBeNoise ? 'noise' : own))) {
      const belongsTo = (first: UnevenCode) =>
        pattern === 'noise' ||
        pattern === 'moving' ||
        pattern === 'mixed' ||
        pattern === 'inTurn' ||
        (first.main === code.main && first.slow.join() === code.slow.join()) ||
        (correlation(first.totals, code.totals) >= SAME_MEMBERS &&
          (pattern === 'steady' || first.before[0] === code.before[0] || first.main === code.main));
      const cause = causes.find((other) => other.pattern === pattern && belongsTo(other.codes[0]));
      if (cause) cause.codes.push(code);
      else causes.push({ pattern, codes: [code] });
    }
  }
  return causes;
}

/** Those who could share serial code: the members that enter the nearest caller which more than its runners enter. */
export function sharersOf(part: Part, code: UnevenCode): LocationIndex[] {
  const { shared, trace } = part.workload;
  for (let path = code.main; path !== ROOT; path = trace.callTree.parent[path]) {
    const entering = code.pool.filter((location) =>
      part.workload.track(location).path.some((own) => shared[own] === shared[path]),
    );
    if (entering.length > runnersOf(code).length) return entering;
  }
  return code.pool;
}
