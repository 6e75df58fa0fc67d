import { efficiencyLayer } from '../../analysis/efficiency/efficiency';
import type { Finding } from '../../analysis/findings/finding';
import { findingsLayer } from '../../analysis/findings/findings-layer';
import { defineLayer } from '../../analysis/layer';
import { pathsWithRole } from '../../analysis/matching/call-roles';
import { wavesLayer } from '../../analysis/waves/waves-layer';
import { NONE } from '../../trace/definitions';
import { Replay, type ReplayInput, replayNeeds, whyNoReplay } from './replay';
import { LEAST_SHARE, remedyFor } from './savings';

/** The runtime of the unchanged replay. What-ifs are set against it, so that the error of the fit cancels. */
export const baselineLayer = defineLayer({
  name: 'replayBaseline',
  needs: replayNeeds,
  stored: true,
  compute: (input) => (whyNoReplay(input) ? null : new Replay(input).seconds),
});

export interface ReplayedEfficiency {
  serialisation: number | null;
  transfer: number | null;
  idealSeconds: number | null;
  /** Why they are null. */
  noReplay: string | null;
}

/** Without its messages, a run would seem to have no dependencies at all. */
function lacksMessages({ trace, communication }: ReplayInput): boolean {
  const exchanges = pathsWithRole(trace, 'send', 'receive', 'sendReceive', 'postSend').includes(1);
  return exchanges && communication.receiveOfSend.every((receive) => receive === NONE);
}

/** The two factors of communication efficiency. */
export const replayedEfficiencyLayer = defineLayer({
  name: 'replayedEfficiency',
  needs: { ...replayNeeds, efficiency: efficiencyLayer },
  stored: true,
  compute(input): ReplayedEfficiency {
    const { useful, seconds, unavailable } = input.efficiency;
    const noReplay =
      whyNoReplay(input) ?? unavailable ?? (lacksMessages(input) ? 'The trace does not say who sent to whom' : null);
    if (noReplay || !useful?.most)
      return { serialisation: null, transfer: null, idealSeconds: null, noReplay: noReplay ?? 'No useful time' };
    // Useful time is on the recorded clocks, so it can pass the bounds by their drift.
    const ideal = Math.min(seconds, Math.max(useful.most, new Replay(input, { network: 'ideal' }).seconds));
    return {
      serialisation: Math.min(1, useful.most / ideal),
      transfer: ideal / seconds,
      idealSeconds: ideal,
      noReplay,
    };
  },
});

/** An unchanged replay that is further off than this does not understand the run. */
const MOST_ERROR = 0.1;

/** Those with a saving change places among themselves, so that the largest comes first. */
export const replayedFindingsLayer = defineLayer({
  name: 'replayedFindings',
  needs: { ...replayNeeds, baseline: baselineLayer, findings: findingsLayer, found: wavesLayer },
  stored: true,
  compute(input): Finding[] {
    const { trace, phases, baseline, findings, found } = input;
    const error = Math.abs((baseline ?? 0) / trace.seconds(phases.main.to - phases.main.from) - 1);
    const replayed = findings.map((finding): Finding => {
      const remedy = remedyFor(finding, findings, found);
      if (!baseline || error > MOST_ERROR || !remedy) return { ...finding, saving: null };
      const seconds = baseline - new Replay(input, remedy.scenario).seconds;
      // A longer run means that the change does not suit this program, as when it balances work that takes turns.
      const isApt = seconds > -LEAST_SHARE * baseline;
      return {
        ...finding,
        saving: isApt ? { seconds: Math.max(0, seconds), share: Math.max(0, seconds) / baseline, ...remedy } : null,
      };
    });
    const ranked = replayed
      .filter(({ saving }) => saving)
      .sort((a, b) => (a.saving?.seconds ?? 0) - (b.saving?.seconds ?? 0));
    return replayed.map((finding) => (finding.saving && ranked.pop()) || finding);
  },
});
