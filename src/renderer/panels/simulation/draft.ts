import { z } from 'zod';
import type { Scenario } from '../../../shared/simulation/replay/scenario';
import { splitValues } from '../../../shared/simulation/replay/sweep';
import { parseAddedDelay } from '../../../shared/simulation/replay/wording';
import { parseCount, parseNoise, parseShare } from '../../../shared/text/quantities';
import type { Session } from '../../store/session';
import { useQuery } from '../../ui/use-query';
import { keptState } from '../../workspace/kept-state';

/** The What if form, as typed. */
export const blankDraft = {
  network: undefined as Scenario['network'],
  region: '',
  factor: '0.5',
  balance: false,
  memoryBound: '',
  saturatingCores: '4',
  ranksPerDomain: '',
  removeNoise: false,
  removeDelays: false,
  noise: '',
  delays: '',
};

export type Draft = typeof blankDraft;

const draftSchema = z.looseObject({}).transform((stored): Draft => ({ ...blankDraft, ...stored }));
const drafts = keptState('what-if.form', draftSchema, blankDraft);

/** Throws an `InputError` for text that means nothing. */
function scenarioOf({ network, region, factor, balance, removeNoise, noise, delays, ...memory }: Draft): Scenario {
  const memoryBound = {
    region: memory.memoryBound,
    saturatingCores: parseShare(memory.saturatingCores),
    ranksPerDomain: memory.ranksPerDomain ? parseCount(memory.ranksPerDomain) : undefined,
  };
  const scale = { region, factor: parseShare(factor) };
  return {
    network,
    scale: region ? [scale] : undefined,
    balance: balance || undefined,
    removeNoise: removeNoise || undefined,
    memoryBound: memoryBound.region ? memoryBound : undefined,
    addNoise: noise ? { share: parseNoise(noise), shape: 'exponential', seed: 1 } : undefined,
    addDelays: delays ? splitValues(delays).map(parseAddedDelay) : undefined,
  };
}

/** The scenario is null while the delays to remove are being found. */
export function useDraft(session: Session) {
  const draft = drafts.useValue(session);
  const found = useQuery(session, 'foundDelays', draft.removeDelays ? {} : null).data;
  const scenario = draft.removeDelays && !found ? null : { ...scenarioOf(draft), removeDelays: found };
  const change = (part: Partial<Draft>) => {
    scenarioOf({ ...draft, ...part });
    drafts.change(session, part);
  };
  return { draft, scenario, change };
}

const MOST_FUNCTIONS = 100;

/** The costliest functions, to choose from. */
export function useFunctionNames(session: Session): string[] {
  const profile = useQuery(session, 'functionProfile', {}).data ?? [];
  const costliest = [...profile].sort((a, b) => b.inclusive - a.inclusive).slice(0, MOST_FUNCTIONS);
  return [...new Set(costliest.map(({ name }) => name))];
}
