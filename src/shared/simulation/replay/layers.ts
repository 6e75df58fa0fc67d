import { efficiencyLayer } from '../../analysis/efficiency/efficiency';
import type { Finding } from '../../analysis/findings/finding';
import { findingsLayer } from '../../analysis/findings/findings-layer';
import { defineLayer } from '../../analysis/layer';
import { waitTotalsLayer } from '../../analysis/waits/totals-layer';
import { wavesLayer } from '../../analysis/waves/waves-layer';
import { NO_REPLAY, Replay, replayNeeds } from './replay';
import { remedyFor } from './savings';

/** The runtime of the unchanged replay. What-ifs are set against it, so that the error of the fit cancels. */
export const baselineLayer = defineLayer({
  name: 'replayBaseline',
  needs: replayNeeds,
  stored: true,
  compute: (input) => (input.trace.definitions.isProfile ? null : new Replay(input).seconds),
});

export interface ReplayedEfficiency {
  serialisation: number | null;
  transfer: number | null;
  idealSeconds: number | null;
  /** Why they are null. */
  noReplay: string | null;
}

/** The two factors of communication efficiency. */
export const replayedEfficiencyLayer = defineLayer({
  name: 'replayedEfficiency',
  needs: { ...replayNeeds, efficiency: efficiencyLayer, totals: waitTotalsLayer },
  stored: true,
  compute(input): ReplayedEfficiency {
    const { useful, seconds, unavailable } = input.efficiency;
    // Without its messages, a run would seem to have no dependencies at all.
    const lacksMessages =
      input.communication.receiveOfSend.every((receive) => receive < 0) && input.totals.unavailable.lateSender;
    const usesMessages = input.trace.callTree.region.some((region) =>
      /^(send|receive|sendReceive|postSend)$/.test(input.trace.definitions.regions[region]?.role ?? ''),
    );
    const noReplay = input.trace.definitions.isProfile
      ? NO_REPLAY
      : (unavailable ?? ((usesMessages && lacksMessages) || null));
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

/** Those with a saving change places among themselves, so that the largest comes first. */
export const replayedFindingsLayer = defineLayer({
  name: 'replayedFindings',
  needs: { ...replayNeeds, baseline: baselineLayer, findings: findingsLayer, found: wavesLayer },
  stored: true,
  compute(input): Finding[] {
    const { baseline, findings, found } = input;
    const replayed = findings.map((finding): Finding => {
      const remedy = remedyFor(finding, findings, found);
      if (!baseline || !remedy) return { ...finding, saving: null };
      const seconds = baseline - new Replay(input, remedy.scenario).seconds;
      return { ...finding, saving: { seconds, share: seconds / baseline, ...remedy } };
    });
    const ranked = replayed
      .filter(({ saving }) => saving)
      .sort((a, b) => (a.saving?.seconds ?? 0) - (b.saving?.seconds ?? 0));
    return replayed.map((finding) => (finding.saving && ranked.pop()) || finding);
  },
});
