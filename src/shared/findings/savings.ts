import type { Disturbance, Waves } from '../analysis/waves/waves';
import type { FoundDelay } from '../simulation/replay/scenario';
import { formatRoughShare, formatSeconds } from '../text/format';
import type { Finding, Saving } from './finding';

export function asFoundDelay({ location, region, start, end, amplitude }: Disturbance): FoundDelay {
  return { location, region, from: start, to: end, ticks: amplitude };
}

export function foundDelays({ waves, disturbances }: Waves, test: (delay: Disturbance) => boolean): FoundDelay[] {
  return [...waves, ...disturbances].filter(test).map(asFoundDelay);
}

/** For a report, which has no use for what is in ticks. */
export function withoutScenarios(findings: Finding[]): Finding[] {
  return findings.map((finding) => ({
    ...finding,
    saving: finding.saving && { ...finding.saving, scenario: undefined },
  }));
}

/** Below this share of the runtime, a replay cannot tell a saving from none. */
export const LEAST_SHARE = 0.001;

export function describeSaving({ change, seconds, share, secondsAfterOthers, isUpperBound, basis }: Saving): string {
  const size = `${isUpperBound ? 'up to ' : ''}${formatSeconds(seconds)} (${formatRoughShare(share)})`;
  return [
    `${change}, the run would ${share < LEAST_SHARE ? 'take as long' : `be ${size} shorter`}.`,
    secondsAfterOthers && `Once the other findings are fixed, it would gain ${formatSeconds(secondsAfterOthers)}.`,
    basis,
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeSymptoms(titles: string[]): string | null {
  return titles.length > 0 ? `This also explains: ${titles.join('; ')}.` : null;
}
