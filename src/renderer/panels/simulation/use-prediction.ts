import type { Scenario } from '../../../shared/simulation/replay/scenario';
import type { Session } from '../../store/session';
import { useQuery } from '../../ui/use-query';
import { useReplay } from '../../ui/use-replay';

export const NO_SAMPLE = 'This run is too large to replay unasked, and a run on GPUs cannot be sampled.';
export const NO_SINGLE_DELAYS = 'A sample does not hold single delays, so none is added or removed.';

export const withoutDelays = ({ addDelays, removeDelays, ...others }: Scenario): Scenario => others;

/** The runtime under a scenario: from a replay of the whole run, or of its sample while that is held back. */
export function usePrediction(session: Session, scenario: Scenario | null) {
  const replay = useReplay(session);
  const { mayReplay, isHeldBack } = replay;
  const whole = useQuery(session, 'replay', mayReplay ? scenario : null);
  const baseline = useQuery(session, 'replayBaseline', mayReplay ? {} : null).data;
  const sampled = useQuery(session, 'sampledReplay', isHeldBack && scenario ? withoutDelays(scenario) : null);
  if (isHeldBack) return { ...replay, ...sampled };
  return { ...replay, ...whole, data: whole.data && baseline ? { ...whole.data, baseline, share: null } : undefined };
}
