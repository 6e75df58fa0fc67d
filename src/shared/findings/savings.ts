import type { Disturbance, Waves } from '../analysis/waves/waves';
import type { FoundDelay } from '../simulation/replay/scenario';
import { formatRoughShare, formatSeconds } from '../text/format';
import { NONE } from '../trace/definitions';
import { classifyRegion } from '../trace/regions';
import type { Finding, Saving } from './finding';

export function foundDelays(
  { waves, disturbances }: Waves,
  test: (delay: Disturbance) => boolean = () => true,
): FoundDelay[] {
  return [...waves, ...disturbances].filter(test).map(({ location, region, start, end, amplitude }) => ({
    location,
    region,
    from: start,
    to: end,
    ticks: amplitude,
  }));
}

const isAbout = ({ subject }: Finding, { location, region }: Disturbance) =>
  subject.location === location && (subject.regionIndex ?? NONE) === region;

/** The change that makes a finding go away, or null if a replay cannot make it. */
export function remedyFor(
  finding: Finding,
  all: Finding[],
  found: Waves,
): Required<Pick<Saving, 'change' | 'scenario'>> | null {
  const { kind, subject } = finding;
  const code = subject.path === null || { path: subject.path };
  if (kind === 'wave' || kind === 'delay') {
    const named = all.filter((other) => other.kind === 'wave' || other.kind === 'delay');
    const removeDelays = foundDelays(found, (delay) =>
      subject.location === null ? !named.some((other) => isAbout(other, delay)) : isAbout(finding, delay),
    );
    return {
      change: removeDelays.length === 1 ? 'Without this delay' : 'Without these delays',
      scenario: { removeDelays },
    };
  }
  if (kind === 'imbalance') return { change: 'With this work spread evenly', scenario: { balance: code } };
  if (kind === 'noise') return { change: 'Without these fluctuations', scenario: { removeNoise: code } };
  // Time in polls is waiting, and so may be that of a finding that withholds its advice.
  const isCost = (kind === 'slowCall' || kind === 'runtimeCalls') && finding.advice !== null;
  if (isCost && subject.region !== null && classifyRegion(subject.region).role !== 'test')
    return {
      change: `If ${subject.region} cost nothing but waiting`,
      scenario: { scale: [{ region: subject.region, factor: 0 }] },
    };
  return null;
}

/** Below this share of the runtime, a replay cannot tell a saving from none. */
export const LEAST_SHARE = 0.001;

export function describeSaving({ change, seconds, share }: Saving): string {
  if (share < LEAST_SHARE) return `${change}, the run would take as long.`;
  const size = `${formatSeconds(seconds)} (${formatRoughShare(share)})`;
  return `${change}, the run would be ${size} shorter.`;
}
