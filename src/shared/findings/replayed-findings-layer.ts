import { defineLayer } from '../analysis/layer';
import { wavesLayer } from '../analysis/waves/waves-layer';
import { baselineLayer } from '../simulation/replay/layers';
import { Replay, replayNeeds } from '../simulation/replay/replay';
import type { Finding } from './finding';
import { findingsLayer } from './findings-layer';
import { LEAST_SHARE, remedyFor } from './savings';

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
