import { defineLayer } from '../analysis/layer';
import { causeFindings } from './cause-findings';
import { Context, findingNeeds } from './context';
import { delayFindings } from './delay-findings';
import { edgeFindings } from './edge-findings';
import { type Draft, type Finding, NOTABLE, type Subject } from './finding';
import {
  desynchronisationFindings,
  runtimeFindings,
  serialCodeFindings,
  wrongOrderFindings,
} from './overhead-findings';
import { verdict } from './verdict';

const MOST_FINDINGS = 7;
/** As a share of all threads' time. */
const LEAST_LONE_DELAY = 0.001;

const noSubject: Subject = {
  rank: null,
  location: null,
  region: null,
  regionIndex: null,
  path: null,
  interval: null,
  excess: null,
};

function runFindings(context: Context): Draft[] {
  const delays = delayFindings(context);
  const drafts = [
    ...delays.drafts,
    ...causeFindings(context, delays.told),
    ...wrongOrderFindings(context),
    ...serialCodeFindings(context),
    ...runtimeFindings(context),
  ].sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0));
  const isNotable = ({ cost = 0 }: Draft) => context.isNotable(cost);
  const isRepeat = (draft: Draft) =>
    draft.kind === 'slowCall' &&
    drafts.some(({ kind, subject }) => kind === 'runtimeCalls' && subject?.region === draft.subject?.region);
  const leastDelay = (drafts.some(isNotable) ? NOTABLE : LEAST_LONE_DELAY) * context.capacity;
  const isTrifle = ({ kind, cost = Infinity }: Draft) => kind === 'delay' && cost < leastDelay;
  const kept = drafts.filter((draft) => !isRepeat(draft) && !isTrifle(draft)).slice(0, MOST_FINDINGS);
  // Minor findings must not pass for the explanation of an inefficient run.
  const overall = kept.some(isNotable)
    ? []
    : [verdict(context)].filter(({ kind }) => kept.length === 0 || kind === 'inefficiency');
  return [...overall, ...kept, ...desynchronisationFindings(context)];
}

/** What a user should know of a run, in plain words and in order of importance. */
export const findingsLayer = defineLayer({
  name: 'findings',
  needs: findingNeeds,
  stored: true,
  compute(input): Finding[] {
    const context = new Context(input);
    const caveats = input.health.issues
      .filter(({ severity }) => severity === 'warning')
      .map(({ title, message }): Draft => ({ kind: 'caveat', title, message, evidence: { panel: 'health' } }));
    const finish = (section: Finding['section'], drafts: Draft[]) =>
      drafts.map(({ kind, title, message, advice, cost, subject, evidence }) => ({
        kind,
        section,
        title,
        message,
        advice: advice ?? null,
        cost: cost === undefined ? null : input.trace.seconds(cost),
        share: cost === undefined ? null : cost / context.capacity,
        subject: { ...noSubject, ...subject },
        evidence,
      }));
    return [
      ...finish('caveat', caveats),
      ...finish('run', runFindings(context)),
      ...finish('startupAndShutdown', edgeFindings(context)),
    ];
  },
});
