import { ROOT } from '../../trace/call-tree';
import { NONE } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import { type Context, listOf } from '../context';
import type { UnevenCode } from '../evidence/uneven-code';
import type { Part } from '../experiments/part';
import type { Evidence } from '../finding';

/** Further functions of one finding are counted. */
const MOST_NAMED = 3;

/** What to call the code. Where it lies between calls, it is named by the call that follows it. */
export function nameOfCode(
  context: Context,
  { main, isScattered, endingAt: [end] }: UnevenCode,
  withSource = false,
): string {
  const { callTree, definitions } = context.input.trace;
  const isFunction = context.isFunction(callTree.region[main]);
  if (isScattered && main === ROOT) return 'many functions';
  const own = withSource ? context.placeInSource(main) : context.place(main);
  if (isScattered && isFunction && withSource) return `${own} with what it calls`;
  const next = end !== NONE && end % 2 === 0 ? callTree.region[end / 2] : NONE;
  const leadsIntoRuntime = !isScattered && next !== NONE && isRuntime(definitions.regions[next]);
  if (!leadsIntoRuntime) return isFunction ? own : 'the code between calls';
  return isFunction ? own : `the code before ${context.name(next)}`;
}

/** "a (a.c:3), b (a.c:9) and 2 other functions". */
export function namesInSource(names: string[]): string {
  const distinct = [...new Set(names)];
  const others = distinct.length - MOST_NAMED;
  return listOf(others > 1 ? [...distinct.slice(0, MOST_NAMED), `${others} other functions`] : distinct);
}

/** The worst round, and a sentence on where the others waited during it, which may be empty. */
export function effectOf(context: Context, part: Part, { worst, pool }: Pick<UnevenCode, 'worst' | 'pool'>) {
  const wait = part.longestWaitDuring(
    worst.range,
    pool.filter((location) => location !== worst.location),
  );
  const evidence: Evidence = { range: context.interval(worst.range), location: worst.location };
  if (wait === NONE || context.input.trace.definitions.isProfile)
    return { evidence: context.input.trace.definitions.isProfile ? { panel: 'functions' } : evidence, waiting: '' };
  const call = context.name(context.input.trace.callTree.region[part.pathOfWait(wait)]);
  return { evidence, waiting: ` The others wait, for instance in ${call}.` };
}
