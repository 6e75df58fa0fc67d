import type { Both, Name } from '../../analysis/compare/names';
import { formatCount, formatNumber, formatSeconds, formatShare } from '../../text/format';
import { shortName } from '../../text/short-names';
import { numbered } from '../../trace/rank-numbers';
import type { Cause } from './cause';
import type { Comparison } from './compare-runs';
import type { Divergence } from './divergence';

/** A trace and its own profile agree to about this share. */
const SAME_RUNTIME = 1e-4;

export const BETWEEN_CALLS = 'the code between calls';
export const NO_DIVERGENCE = 'No single call stands out from the noise.';

const signed = (value: number, format: (size: number) => string) =>
  `${value > 0 ? '+' : value < 0 ? '−' : ''}${format(Math.abs(value))}`;

export const formatChange = (seconds: number) => signed(seconds, formatSeconds);
export const formatRelativeChange = (share: number) => signed(share, formatShare);
export const changeOf = ([a, b]: Both<number>) => b - a;
export const namesOf = ({ names }: Name) => [...new Set(names)].filter((name) => name !== null).join(' = ');
export const regionOf = ({ region }: Divergence) => (region === null ? BETWEEN_CALLS : shortName(region));

/** In a figure of both runs. The figure's own title leads the first. */
export function titleOfRun(side: number, name: string, title?: string): string {
  return `${side === 0 && title ? `${title} · ` : ''}${'AB'[side]}: ${name}`;
}

export function describeRuntime({ mainSeconds: [a, b] }: Comparison): string {
  if (Math.abs(b - a) <= SAME_RUNTIME * a) return `Both runs take ${formatSeconds(a)}.`;
  const share = a > 0 ? ` (${formatRelativeChange((b - a) / a)})` : '';
  return `B takes ${formatSeconds(Math.abs(b - a))} ${b > a ? 'longer' : 'less'} than A${share}.`;
}

export function describeDivergence({ firstDivergence: first, unavailable }: Comparison): string {
  if (unavailable.calls) return `Not available. ${unavailable.calls}`;
  if (!first) return NO_DIVERGENCE;
  const [a, b] = first.start.map(formatSeconds);
  const longer = `${formatSeconds(Math.abs(first.excess))} longer in ${first.excess > 0 ? 'B' : 'A'}`;
  return `On rank ${first.rank}, ${regionOf(first)} takes ${longer}. It starts at ${a} in A and at ${b} in B.`;
}

/** How far the comparison goes. */
export function describeMatch({ related, matched, unavailable }: Comparison): string {
  if (!related)
    return (
      'A and B seem to be different programs: they share too few functions and MPI calls. Only their totals are ' +
      'compared. If they are one program, pair the names that mean the same.'
    );
  if (unavailable.calls) return `${unavailable.calls} The causes are the changes on the average thread, with waiting.`;
  if (matched.every((share) => share === 1)) return 'Every call has a twin in the other run.';
  // Rounding must not make "nearly all" read as 100%.
  const [a, b] = matched.map((share) => formatShare(Math.floor(share * 1000) / 1000));
  return `${a} of the calls in A and ${b} of those in B have a twin in the other run.`;
}

function functionOf({ names }: Cause): string {
  const [a, b] = names.map((name) => name && shortName(name));
  if (a && b && a !== b) return `${a} (${b} in B)`;
  return a ?? b ?? BETWEEN_CALLS;
}

/** A short sentence without its full stop, about B. */
export function describeCause(cause: Cause, { iterations, regions, structure }: Comparison): string {
  const { kind, region, seconds } = cause;
  const [name, where] = [functionOf(cause), cause.ranks ? ` on ${numbered('rank', cause.ranks)}` : ''];
  const isSameSize = !structure.some((change) => change.kind === 'ranks' || change.kind === 'iterations');
  const more = seconds > 0 ? 'more' : 'less';
  const calls = regions.find((row) => row.name === region)?.calls;
  if (kind === 'rest') return 'Noise and smaller changes';
  if (kind === 'iterations') {
    const extra = (iterations[1] ?? 0) - (iterations[0] ?? 0);
    return `B runs ${formatCount(Math.abs(extra), 'iteration')} ${extra > 0 ? 'more' : 'fewer'}`;
  }
  if (kind === 'waiting') return `B waits ${more}${region === null ? '' : ` in ${name}`} for the same work`;
  if (kind === 'imbalance' && cause.ranks)
    return `B moves work in ${name} ${seconds > 0 ? 'to' : 'away from'} ${numbered('rank', cause.ranks)}`;
  if (kind === 'imbalance') return `B waits ${more} for ${name}, though its total time is similar`;
  if (kind === 'kernels') return `B spends ${more} time in the kernels of ${name}`;
  if (cause.isInOneRun) return `Only ${seconds > 0 ? 'B' : 'A'} calls ${name}${where}`;
  if (kind === 'delay') return `Once, B spends ${more} time in ${name}${where}`;
  const isCalledMore = calls && !calls.includes(0) && changeOf(calls) * seconds > 0 && isSameSize && !cause.ranks;
  const counts = isCalledMore ? ` (${formatCount(calls[1], 'call')}, A has ${formatNumber(calls[0])})` : '';
  return `B spends ${more} time in ${name}${where}${counts}`;
}
