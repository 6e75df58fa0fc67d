import { maxBy } from '../../base/lists';
import { formatSeconds } from '../../text/format';
import type { Values } from '../../text/settings';
import { boundsLevels, COMPUTATION_REMEDY, UNEXPLAINED_REMEDY } from './bounds-levels';
import type { boundsFigures, coreFigures } from './figures';

/** Counts are totals of all cores, and times are seconds of the run. What is not known is left out. */
export interface BoundsInput extends Partial<Values<typeof coreFigures & typeof boundsFigures>> {
  cores: number;
  measuredSeconds: number;
  /** The mean time that a core computes, and the factor by which waiting for the slowest stretches that. */
  usefulSeconds: number;
  imbalance: number;
  /** What messages add to the runtime: on the idle network of a machine file, and in the run. */
  idleMessageSeconds?: number;
  messageSeconds?: number;
  flops?: number;
  loadsStores?: number;
  instructions?: number;
  firstLevelMisses?: number;
  lastLevelMisses?: number;
}

type Source = 'measured' | 'estimated' | 'supplied';

export interface BoundsLevel {
  level: string;
  adds: string;
  status: Source | 'unavailable';
  seconds: number | null;
  /** Above the nearest available level before it. */
  gap: number | null;
  /** Null unless it is unavailable. */
  needs: string | null;
}

export interface Bounds {
  levels: BoundsLevel[];
  measuredSeconds: number;
  unexplainedSeconds: number;
  /** `from` is null for a gap that starts at zero. `causes` are those of all the levels that it spans. */
  largestGap: { from: string | null; to: string; seconds: number; causes: string[]; remedy: string };
  warnings: string[];
}

/** Its seconds are NaN if a figure is missing. */
type Bound = { seconds: number; status: Source };

/** A gap that spans more levels than this points at none of them. */
const MOST_NAMED_CAUSES = 3;

const known = (...values: number[]) => values.filter((value) => !Number.isNaN(value));

/** In the order of `boundsLevels`. */
function computeBounds(input: BoundsInput): Bound[] {
  const get = (name: keyof BoundsInput) => input[name] ?? Number.NaN;
  const cycles = (count: number) => count / (input.cores * get('clock'));
  const stalls = (misses: number, penalty: number) => cycles((misses * penalty) / (input.overlap ?? 1));
  const bounds: Bound[] = [];
  const highest = (...others: number[]) => Math.max(...known(...bounds.map(({ seconds }) => seconds), ...others));
  /** No level lies below one before it. */
  const add = (seconds: number, status: Source) => bounds.push({ seconds: Math.max(seconds, highest()), status });
  /** Stalls need a level to stand on. */
  const base = () => (highest() >= 0 ? highest() : Number.NaN);

  const peak = cycles((input.essentialFlops ?? get('flops')) / get('flopsPerCycle'));
  add(peak, input.essentialFlops ? 'supplied' : 'estimated');
  add(cycles(get('essentialLoadsStores') / get('loadsStoresPerCycle')), 'supplied');
  const executed = known(get('flops') / get('flopsPerCycle'), get('loadsStores') / get('loadsStoresPerCycle'));
  add(cycles(Math.max(get('instructions') / get('issueWidth'), ...executed)), 'measured');
  add(cycles(get('instructions') * get('cyclesPerInstruction')), 'supplied');
  const servedByCaches = Math.max(0, get('firstLevelMisses') - (input.lastLevelMisses ?? 0));
  add(base() + stalls(servedByCaches, get('cachePenalty')), 'estimated');

  // Without a model of the memory, the measured computation stands in for it, congestion and all.
  const [unloaded, loaded] = [get('memoryLatency'), get('loadedLatency')].map(
    (latency) => base() + stalls(get('lastLevelMisses'), latency),
  );
  const isModelled = !Number.isNaN(unloaded);
  const computing = isModelled ? unloaded : input.usefulSeconds;
  const congested = isModelled && loaded > unloaded ? loaded : computing;
  const messages = input.messageSeconds ?? 0;
  const idleMessages = Math.min(messages, input.idleMessageSeconds ?? messages);
  const hasNetwork = input.idleMessageSeconds !== undefined;
  const status = isModelled ? 'estimated' : 'measured';
  bounds.push(
    { seconds: computing + idleMessages, status: hasNetwork ? 'estimated' : status },
    { seconds: hasNetwork || (isModelled && loaded >= 0) ? congested + messages : Number.NaN, status },
    { seconds: congested * input.imbalance + messages, status },
  );
  return bounds;
}

/** The MACS12*B hierarchy: each level replaces one idealisation with reality. */
export function boundsOf(input: BoundsInput): Bounds {
  const { measuredSeconds } = input;
  const gaps: Bounds['largestGap'][] = [];
  let below = { level: null as string | null, seconds: 0, index: -1 };
  const levels = computeBounds(input).map(({ seconds, status }, index): BoundsLevel => {
    const { level, adds, needs, remedy } = boundsLevels[index];
    if (Number.isNaN(seconds)) return { level, adds, status: 'unavailable', seconds: null, gap: null, needs };
    const gap = seconds - below.seconds;
    const causes = boundsLevels.slice(below.index + 1, index + 1).map((spanned) => spanned.adds);
    const isVague = causes.length > MOST_NAMED_CAUSES;
    gaps.push({ from: below.level, to: level, seconds: gap, causes, remedy: isVague ? COMPUTATION_REMEDY : remedy });
    below = { level, seconds, index };
    return { level, adds, status, seconds, gap, needs: null };
  });
  const rest = measuredSeconds - below.seconds;
  const unexplainedSeconds = Math.abs(rest) > 1e-9 * measuredSeconds ? rest : 0;
  gaps.push({
    from: below.level,
    to: 'Run',
    seconds: unexplainedSeconds,
    causes: ['Unexplained'],
    remedy: UNEXPLAINED_REMEDY,
  });

  const tooHigh = levels.find(({ seconds }) => (seconds ?? 0) > measuredSeconds * (1 + 1e-9));
  const warning = `The time of level ${tooHigh?.level} is above the measured ${formatSeconds(measuredSeconds)}, so it is not a lower bound. Check the values that you gave. A core serves several cache misses at once, so try a higher overlap.`;
  return {
    levels,
    measuredSeconds,
    unexplainedSeconds,
    // The time that peak arithmetic takes is no gap.
    largestGap: maxBy(
      gaps.filter(({ to }) => to !== 'M'),
      (gap) => gap.seconds,
    ),
    warnings: tooHigh ? [warning] : [],
  };
}

export function describeGap({ from, to, seconds, causes }: Bounds['largestGap']): string {
  const span = from ? `from ${from} to ${to}` : `up to ${to}`;
  const cause = causes.length > MOST_NAMED_CAUSES ? 'computation and messages' : causes.join(', ').toLowerCase();
  return `The largest gap is ${formatSeconds(seconds)}, ${span} (${cause}).`;
}

/** The levels, and the measured time as the last. */
export function waterfallOf({ levels, measuredSeconds: seconds, unexplainedSeconds: gap }: Bounds): BoundsLevel[] {
  return [...levels, { level: 'Run', adds: 'Unexplained', status: 'measured', seconds, gap, needs: null }];
}
