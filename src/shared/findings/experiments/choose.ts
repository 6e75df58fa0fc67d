import { maxBy } from '../../base/lists';
import { keepsDependencies } from '../../simulation/replay/scenario';
import { NOTABLE } from '../finding';
import type { Lab } from './lab';
import type { Fix, Proposal } from './proposal';

/** A proposal that was tried. Gains are ticks of runtime. */
export interface Trial {
  proposal: Proposal;
  fix: Fix;
  /** With only this fix, and on top of the others that were chosen. */
  alone: number;
  added: number;
  /** What it must gain to become a finding. */
  least: number;
  symptoms: Proposal[];
}

/** A reader acts on the first few. */
const MOST_CHOSEN = 7;
/** A proposal that keeps less of its gain than this, once a better one is fixed, was a symptom of that one. */
const LEAST_KEPT = 0.5;
const NEARLY_ALL = 0.9;

/** A fix that needs no luck is worth naming even if it gains only after others. One that drops a dependency is a guess. */
const mayBeHidden = ({ scenario = {}, isUpperBound }: Fix) => !isUpperBound && keepsDependencies(scenario);

const sharesCause = (one: Proposal, other: Proposal) => one.causes?.some((cause) => other.causes?.includes(cause));

/**
 * Fixes the run step by step, each time with the proposal that gains most on top of those before it. What then gains
 * nothing more was a symptom, or never mattered.
 */
export function choose(lab: Lab, proposals: Proposal[]): { chosen: Trial[]; together: number } {
  const chosen: Trial[] = [];
  let together = 0;
  const addedBy = (trials: Pick<Trial, 'fix'>[]) => lab.gainOf([...chosen, ...trials].map(({ fix }) => fix)) - together;
  const trialsOf = (some: Proposal[]) =>
    some.flatMap((proposal): Trial[] => {
      const { fix, leastGain = NOTABLE } = proposal;
      if (!fix || chosen.some((other) => sharesCause(proposal, other.proposal))) return [];
      const added = addedBy([{ fix }]);
      const byItself = chosen.length > 0 ? lab.gainOf([fix]) : added;
      // It claims only what the others leave of its gain, and says so.
      const change = added < NEARLY_ALL * byItself ? `${fix.change}, on top of the other fixes` : fix.change;
      return [
        {
          proposal,
          fix: { ...fix, change },
          alone: Math.min(added, byItself),
          added,
          least: leastGain * lab.context.runtime,
          symptoms: [],
        },
      ];
    });

  /** Returns those that were neither chosen nor symptoms. */
  const chooseAmong = (trials: Trial[]): Trial[] => {
    const worthwhile = trials.filter(({ added, least }) => added >= least);
    if (worthwhile.length === 0 || chosen.length === MOST_CHOSEN) return trials;
    const best = maxBy(worthwhile, ({ added, proposal }) => added * (proposal.preference ?? 1));
    chosen.push(best);
    together += best.added;
    const open = trials.filter((trial) => {
      if (trial === best) return false;
      const isSame = sharesCause(trial.proposal, best.proposal);
      if (!isSame) trial.added = addedBy([trial]);
      if (trial.proposal.isDistinct) trial.alone = Math.min(trial.alone, trial.added);
      if (trial.alone < trial.least) return !isSame && (trial.proposal.isDistinct || mayBeHidden(trial.fix));
      const isSymptom = isSame || trial.added < LEAST_KEPT * trial.alone;
      if (isSymptom) best.symptoms.push(trial.proposal);
      return !isSymptom;
    });
    return chooseAmong(open);
  };

  const left = chooseAmong(trialsOf(proposals.filter(({ isLastResort }) => !isLastResort)));
  // Delays of about the same size hide each other, so that neither gains anything until the other is gone too.
  const hidden = left.filter(({ fix }) => fix.scenario?.removeDelays);
  if (hidden.length > 1) {
    const revealed = addedBy(hidden);
    for (const trial of hidden) trial.added = revealed - addedBy(hidden.filter((other) => other !== trial));
    chosen.push(...hidden.filter(({ added, least }) => added >= least));
    together += addedBy([]);
  }
  chooseAmong(trialsOf(proposals.filter(({ isLastResort }) => isLastResort)));
  // A slight delay is worth a word only in a run that has nothing worse.
  const isSlight = ({ proposal, added }: Trial) => proposal.kind === 'delay' && added < NOTABLE * lab.context.runtime;
  const kept = chosen.every(isSlight) ? chosen : chosen.filter((trial) => !isSlight(trial));
  return { chosen: kept, together: kept.length < chosen.length ? lab.gainOf(kept.map(({ fix }) => fix)) : together };
}
