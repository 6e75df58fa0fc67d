import { z } from 'zod';
import type { Scenario } from '../../../shared/simulation/replay/scenario';
import { splitValues } from '../../../shared/simulation/replay/sweep';
import { parseAddedDelay } from '../../../shared/simulation/replay/wording';
import { parseCount, parseNoise, parseShare } from '../../../shared/text/quantities';
import type { Session } from '../../store/session';
import { useQuery } from '../../ui/use-query';
import { keptState } from '../../workspace/kept-state';

/** The What if form, as typed. */
export const blankForm = {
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

export type WhatIfForm = typeof blankForm;

const formSchema = z.looseObject({}).transform((stored): WhatIfForm => ({ ...blankForm, ...stored }));
const forms = keptState('what-if.form', formSchema, blankForm);

/** Throws an `InputError` for text that means nothing. */
function scenarioOf({ network, region, factor, balance, removeNoise, noise, delays, ...memory }: WhatIfForm): Scenario {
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
export function useWhatIfForm(session: Session) {
  const form = forms.useValue(session);
  const found = useQuery(session, 'foundDelays', form.removeDelays ? {} : null).data;
  const scenario = form.removeDelays && !found ? null : { ...scenarioOf(form), removeDelays: found };
  const change = (part: Partial<WhatIfForm>) => {
    scenarioOf({ ...form, ...part });
    forms.change(session, part);
  };
  return { form, scenario, change };
}

const MOST_FUNCTIONS = 100;

/** The costliest functions, to choose from. */
export function useFunctionNames(session: Session): string[] {
  const profile = useQuery(session, 'functionProfile', {}).data ?? [];
  const costliest = [...profile].sort((a, b) => b.inclusive - a.inclusive).slice(0, MOST_FUNCTIONS);
  return [...new Set(costliest.map(({ name }) => name))];
}
