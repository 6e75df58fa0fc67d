import type { slotUses } from '../counters/processors';

export type SlotUse = (typeof slotUses)[number];

/** Shares of the pipeline's slots. Only some processors tell of SMT contention. */
export type SlotShares = Record<SlotUse, number | null>;

export const slotUseLabels: Record<SlotUse, string> = {
  retiring: 'Retiring',
  badSpeculation: 'Bad speculation',
  frontend: 'Frontend bound',
  backend: 'Backend bound',
  smtContention: 'SMT contention',
};
