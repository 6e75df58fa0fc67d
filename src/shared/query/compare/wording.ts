import type { Both, Name } from '../../analysis/compare/names';
import { formatCount, formatSeconds, formatShare } from '../../text/format';
import type { Comparison } from './compare-runs';
import type { Divergence } from './divergence';

const signed = (value: number, format: (size: number) => string) =>
  `${value > 0 ? '+' : value < 0 ? '−' : ''}${format(Math.abs(value))}`;

export const formatChange = (seconds: number) => signed(seconds, formatSeconds);
export const formatRelativeChange = (share: number) => signed(share, formatShare);
export const changeOf = ([a, b]: Both<number>) => b - a;
export const namesOf = ({ names }: Name) => [...new Set(names)].filter((name) => name !== null).join(' = ');
export const regionOf = ({ region }: Divergence) => region ?? 'the time between calls';

/** In a figure of both runs. The figure's own title leads the first. */
export function titleOfRun(side: number, name: string, title?: string): string {
  return `${side === 0 && title ? `${title} · ` : ''}${'AB'[side]}: ${name}`;
}

export function describeRuntime({ mainSeconds: [a, b] }: Comparison): string {
  if (a === b) return `Both runs take ${formatSeconds(a)}.`;
  const share = a > 0 ? ` (${formatRelativeChange((b - a) / a)})` : '';
  return `B takes ${formatSeconds(Math.abs(b - a))} ${b > a ? 'longer' : 'less'} than A${share}.`;
}

export function describeDivergence({ firstDivergence: first, unavailable }: Comparison): string {
  if (unavailable.calls) return `Not available. ${unavailable.calls}`;
  if (!first) return 'No call differs by more than noise.';
  const [a, b] = first.start.map(formatSeconds);
  const longer = `${formatSeconds(Math.abs(first.excess))} longer in ${first.excess > 0 ? 'B' : 'A'}`;
  return `On rank ${first.rank}, ${regionOf(first)} takes ${longer}, at ${a} in A and ${b} in B.`;
}

/** What makes the runs less than fully comparable, one sentence each. */
export function caveatsOf({ ranks, iterations, unpairedLocations }: Comparison): string[] {
  const caveats = [];
  if (ranks[0] !== ranks[1])
    caveats.push(
      `A has ${formatCount(ranks[0], 'rank')} and B ${ranks[1]}. Calls are matched only on the ranks that both have.`,
    );
  else if (unpairedLocations.some(Boolean))
    caveats.push(
      `${formatCount(unpairedLocations[0], 'thread')} of A and ${unpairedLocations[1]} of B have no partner.`,
    );
  if (iterations[0] && iterations[1] && iterations[0] !== iterations[1])
    caveats.push(`A has ${formatCount(iterations[0], 'iteration')} and B ${iterations[1]}.`);
  return caveats;
}
