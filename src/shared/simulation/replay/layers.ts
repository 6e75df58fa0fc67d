import { type Efficiency, efficiencyLayer } from '../../analysis/efficiency/efficiency';
import { defineLayer } from '../../analysis/layer';
import { pathsWithRole } from '../../analysis/matching/call-roles';
import { NONE } from '../../trace/definitions';
import { needsWithoutFit, type ReplayInput, replayNeeds } from './measured-run';
import { Replay, whyNoReplay } from './replay';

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
  return exchanges && !communication.receiveOfSend.some((receive) => receive !== NONE);
}

function replayedEfficiency(input: ReplayInput & { efficiency: Efficiency }): ReplayedEfficiency {
  const { useful, seconds, unavailable } = input.efficiency;
  const noReplay =
    whyNoReplay(input) ?? unavailable ?? (lacksMessages(input) ? 'The trace does not say who sent to whom' : null);
  if (noReplay || !useful?.most)
    return { serialisation: null, transfer: null, idealSeconds: null, noReplay: noReplay ?? 'No useful time' };
  const overRatedRange = { ...input, phases: { ...input.phases, main: input.phases.rated } };
  // Useful time is on the recorded clocks, so it can pass the bounds by their drift.
  const ideal = Math.min(seconds, Math.max(useful.most, new Replay(overRatedRange, { network: 'ideal' }).seconds));
  return {
    serialisation: Math.min(1, useful.most / ideal),
    transfer: ideal / seconds,
    idealSeconds: ideal,
    noReplay,
  };
}

/** The two factors of communication efficiency. */
export const replayedEfficiencyLayer = defineLayer({
  name: 'replayedEfficiency',
  needs: { ...needsWithoutFit, efficiency: efficiencyLayer },
  stored: true,
  compute: replayedEfficiency,
});

/** The replays that the findings need of a run with this many events take about half a second. */
export const MOST_EVENTS_REPLAYED = 250_000;

/** The same for a run that is small enough to be replayed unasked, and otherwise null. */
export const quickEfficiencyLayer = defineLayer({
  name: 'quickEfficiency',
  needs: { ...needsWithoutFit, efficiency: efficiencyLayer },
  stored: true,
  compute: (input) => (input.trace.events > MOST_EVENTS_REPLAYED ? null : replayedEfficiency(input)),
});
