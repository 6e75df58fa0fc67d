import { groupBy, maxBy, sumOf } from '../../base/lists';
import { combined, keepsDependencies } from '../../simulation/replay/scenario';
import { formatRoughShare } from '../../text/format';
import type { Context } from '../context';
import { boundByKernels } from '../devices/device-verdict';
import { choose, type Trial } from '../experiments/choose';
import { Lab } from '../experiments/lab';
import type { Fix, Proposal } from '../experiments/proposal';
import { type Finding, NOTABLE, type Observation, type Saving } from '../finding';
import { delayProposals } from '../proposers/delays';
import { partProposers, runProposers } from '../proposers/proposers';
import { accessesFilesMuch } from '../proposers/runtime-calls';
import { desynchronisationFindings, tooShort, verdict, withoutGains } from './verdict';

export type Stated = Observation & Partial<Pick<Finding, 'saving' | 'symptoms'>>;

/** No fix gains more than the share of the threads' time that is not useful, so an efficient run needs no search. */
function mayGainMore(lab: Lab, delays: Proposal[]): boolean {
  const { context } = lab;
  const { parallel } = context.efficiency;
  if (accessesFilesMuch(context)) return true;
  if (parallel === null) return false;
  // Ranks that a delay never reached lose their time at the end of the run, which its cost leaves out.
  const heldUp = (lab.gainOf(delays.flatMap(({ fix }) => fix ?? [])) * context.capacity) / context.runtime;
  const explained = Math.max(
    heldUp,
    sumOf(delays, ({ cost = 0 }) => cost),
  );
  return context.isNotable((1 - parallel) * context.capacity - explained);
}

/** Several samples may show the same thing. That which stands for most of the run speaks for them. */
function proposalsOfParts(lab: Lab): Proposal[] {
  const all = lab.parts.flatMap((part) =>
    partProposers.flatMap((propose) => propose(lab, part)).map((proposal) => ({ proposal, part })),
  );
  return groupBy(all, ({ proposal }) => proposal.title).flatMap((same) => {
    const { part } = maxBy(same, ({ part }) => lab.shareOf(part));
    const scope = lab.standsForRun(part)
      ? ''
      : ` These figures are of a stretch that is ${formatRoughShare(lab.shareOf(part))} of the run.`;
    return same
      .filter((each) => each.part === part)
      .map(({ proposal }) => ({ ...proposal, message: proposal.message + scope }));
  });
}

function savingOf(lab: Lab, fix: Fix, ticks: number): Saving | null {
  if (lab.doubt) return null;
  const { context } = lab;
  // Estimates that are added up can overlap.
  const gain = Math.min(ticks, context.runtime);
  const { change, scenario, isUpperBound = false } = fix;
  const canBeShown = scenario && keepsDependencies(scenario) && !context.input.trace.definitions.isProfile;
  return {
    seconds: context.input.trace.seconds(gain),
    share: gain / context.runtime,
    secondsAfterOthers: null,
    change,
    isUpperBound,
    isSampled: lab.isSampled || lab.isEstimated,
    basis: lab.basisOf(fix),
    ...(canBeShown && { scenario }),
  };
}

function stated(lab: Lab, { proposal, fix, alone, added, least, symptoms }: Trial): Stated {
  const { context } = lab;
  const saving = savingOf(lab, fix, Math.max(0, alone));
  if (saving && added >= least && (alone < least || added - alone >= least))
    saving.secondsAfterOthers = context.input.trace.seconds(added);
  return {
    // The time that the threads lose together.
    cost: fix.scenario?.removeDelays ? undefined : (Math.max(alone, added) * context.capacity) / context.runtime,
    ...proposal,
    saving,
    symptoms: [...new Set(symptoms.map(({ title }) => title))].filter((title) => title !== proposal.title),
  };
}

function allFixes(lab: Lab, chosen: Trial[], together: number): Stated {
  const { context } = lab;
  const fixes = chosen.map(({ fix }) => fix);
  const all = {
    change: fixes.length === 2 ? 'With both fixes' : `With all ${fixes.length} fixes`,
    scenario: fixes.every(({ scenario }) => scenario)
      ? combined(fixes.map(({ scenario }) => scenario ?? {}))
      : undefined,
    estimate: together,
    isUpperBound: fixes.some(({ isUpperBound }) => isUpperBound),
  };
  const saving = savingOf(lab, all, together);
  const bases = fixes.map((fix) => lab.basisOf(fix));
  return {
    kind: 'allFixes',
    title: 'All fixes together',
    message: `It would take ${context.time(Math.max(0, context.runtime - together))} instead of ${context.time(context.runtime)}. The single gains need not add up, because one cause can hide another.`,
    evidence: { panel: 'efficiency' },
    saving: saving && { ...saving, basis: bases.find(Boolean) ?? null },
  };
}

/** Proposes fixes from the evidence, tries them, and states those that gain runtime. */
export function diagnose(context: Context, mostEvents: number): { run: Stated[]; summary: Stated[] } {
  const short = tooShort(context);
  if (short) return { run: [short], summary: [] };
  const delays = delayProposals(context);
  const lab = new Lab(context, mostEvents, combined(delays.map(({ fix }) => fix?.scenario ?? {})));
  const proposals = [
    ...delays,
    ...runProposers.flatMap((propose) => propose(lab)),
    ...(mayGainMore(lab, delays) ? proposalsOfParts(lab) : []),
  ];
  const { chosen, together } = choose(lab, proposals);
  for (const same of groupBy(chosen, ({ proposal }) => proposal.title).filter(({ length }) => length > 1))
    for (const { proposal } of same) if (proposal.point) proposal.title += `, ${proposal.point}`;
  const found: Stated[] = [
    ...chosen.sort((a, b) => b.alone - a.alone).map((trial) => stated(lab, trial)),
    ...proposals.filter(({ fix }) => !fix),
  ];
  const bound = boundByKernels(lab, together);
  if (bound) {
    const kernels = { ...bound.observation, saving: savingOf(lab, bound.fix, bound.gain) };
    found.splice(bound.leads ? 0 : chosen.length, 0, kernels);
  }
  // Minor findings must not pass for the explanation of an inefficient run.
  const isExplained =
    bound || together > NOTABLE * context.runtime || found.some(({ cost = 0 }) => context.isNotable(cost));
  const overall = isExplained
    ? []
    : [verdict(context, lab.doubt)].filter(({ kind }) => found.length === 0 || kind === 'inefficiency');
  const { doubt } = lab;
  const summary = [];
  if (doubt && chosen.length > 0) summary.push(withoutGains(doubt));
  else if (chosen.length > 1) summary.push(allFixes(lab, chosen, together));
  return { run: [...overall, ...found, ...desynchronisationFindings(context)], summary };
}
