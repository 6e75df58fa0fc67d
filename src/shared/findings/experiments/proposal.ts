import type { Scenario } from '../../simulation/replay/scenario';
import type { Observation } from '../finding';

/** A change to the program, and how to learn what it gains. It needs a scenario, an estimate, or both. */
export interface Fix {
  /** As the start of a sentence: "Without this barrier". */
  change: string;
  scenario?: Scenario;
  /** The ticks of runtime that it gains. It serves where the scenario is missing, or cannot be replayed. */
  estimate?: number;
  /** The change cannot be made in full, so the real gain is less. */
  isUpperBound?: boolean;
}

/** A possible cause. It becomes a finding if its fix gains enough, on top of the fixes of the better ones. */
export interface Proposal extends Observation {
  /** Without a fix, it is listed after those that have one. */
  fix: Fix | null;
  /** Where in the program it lies. It is added to the title if another finding has the same one. */
  point?: string;
  /** Its gain counts so much when it competes with other explanations of the same loss. 1 by default. */
  preference?: number;
  /** Proposals that share one of these words are about the same cause, so only one of them becomes a finding. */
  causes?: string[];
  /** The share of the runtime that it must gain, if that is not `NOTABLE`. */
  leastGain?: number;
  /** Its loss was measured apart from that of all others, so it is no symptom. It claims only what it adds to better ones. */
  isDistinct?: boolean;
  /** It is tried only on what the other proposals leave. */
  isLastResort?: boolean;
}
