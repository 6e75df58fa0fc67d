import { defineLayer, type Input } from '../../analysis/layer';
import { MOST_EVENTS_REPLAYED } from '../../simulation/replay/layers';
import { Context, findingNeeds } from '../context';
import type { Finding, Subject } from '../finding';
import { diagnose, type Stated } from './diagnose';
import { edgeFindings } from './edge-findings';

const noSubject: Subject = {
  rank: null,
  ranks: null,
  location: null,
  region: null,
  regionIndex: null,
  file: null,
  line: null,
  path: null,
  interval: null,
  excess: null,
};

/** A run with more events than `mostEvents` is judged by a sample. */
export function findingsOf(input: Input<typeof findingNeeds>, mostEvents: number): Finding[] {
  const context = new Context(input);
  const caveats = input.health.issues
    .filter(({ severity }) => severity === 'warning')
    .map(({ title, message }): Stated => ({ kind: 'caveat', title, message, evidence: { panel: 'health' } }));
  const finish = (section: Finding['section'], all: Stated[]) =>
    all.map(({ kind, title, message, advice, cost, subject, evidence, saving, symptoms }) => ({
      kind,
      section,
      title,
      message,
      advice: advice ?? null,
      cost: cost === undefined ? null : input.trace.seconds(cost),
      share: cost === undefined ? null : cost / context.capacity,
      subject: { ...noSubject, ...subject },
      evidence,
      saving: saving ?? null,
      symptoms: symptoms ?? [],
    }));
  const { run, summary } = diagnose(context, mostEvents);
  return [
    ...finish('caveat', caveats),
    ...finish('run', run),
    ...finish('summary', summary),
    ...finish('startupAndShutdown', edgeFindings(context)),
  ];
}

/** What a user should know of a run, in plain words and in order of importance. */
export const findingsLayer = defineLayer({
  name: 'findings',
  needs: findingNeeds,
  stored: true,
  compute: (input) => findingsOf(input, MOST_EVENTS_REPLAYED),
});

/** The same from replays of the whole run, however large it is. */
export const replayedFindingsLayer = defineLayer({
  name: 'replayedFindings',
  needs: { ...findingNeeds, sampled: findingsLayer },
  stored: true,
  compute: (input) => (input.trace.events > MOST_EVENTS_REPLAYED ? findingsOf(input, Infinity) : input.sampled),
});
