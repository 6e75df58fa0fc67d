import { InputError } from '../../base/input-error';
import { formatBytes, formatNumber, formatRoughShare, formatSeconds } from '../../text/format';
import { parseSeconds } from '../../text/parse';
import { parseCount } from '../../text/quantities';
import type { ReplayReport } from './report';

/** "5:0.7s:50ms". */
export function parseAddedDelay(text: string) {
  const parts = text.split(':');
  if (parts.length !== 3)
    throw new InputError("Give a delay as RANK:AT:TIME, such as 5:0.7s:50ms. AT counts from the trace's start.");
  return { rank: parseCount(parts[0], 0), at: parseSeconds(parts[1]), seconds: parseSeconds(parts[2]) };
}

/** "-50.1 ms (-14%)". */
export function describeDifference(seconds: number, reference: number): string {
  const sign = seconds < reference ? '-' : '+';
  const size = Math.abs(seconds - reference);
  return `${sign}${formatSeconds(size)} (${sign}${formatRoughShare(size / reference || 0)})`;
}

/** By a label for each. */
export function describeFit({
  eagerLimit,
  links,
  stallSeconds,
}: NonNullable<ReplayReport['fitted']>): Record<string, string> {
  const ofLinks = links.map(({ between, protocol, latency, bandwidth }) => [
    `${between === 'nodes' ? 'Between nodes' : 'In a node'}, ${protocol}`,
    bandwidth === null
      ? `${formatSeconds(latency)} a message`
      : `${formatSeconds(latency)}, ${formatNumber(bandwidth / 1e9)} GB/s`,
  ]);
  return {
    ...Object.fromEntries(ofLinks),
    'Eager limit': eagerLimit === null ? 'none was seen' : `below ${formatBytes(eagerLimit + 1)}`,
    'Stalls in MPI': `${formatSeconds(stallSeconds)} over all ranks, kept as measured`,
  };
}
