import { waitMetrics } from '../../analysis/waits/metrics';
import { maxBy, maxOf, sumOf } from '../../base/lists';
import { workPaths } from '../../simulation/replay/paths';
import { heaviest, namedCode } from '../evidence/named-code';
import { isDelayCost, metricTicks, scalascaWaiting } from '../evidence/scalasca-metrics';
import type { Lab } from '../experiments/lab';
import type { Proposal } from '../experiments/proposal';
import { NOTABLE } from '../finding';

/** A rank is named if it caused this share of what the worst one did. */
const LEAST_BLAME = 0.25;
/** Scalasca saw the timeline, so its word on a function counts for more than a guess from the totals. */
const PREFERENCE = 2;

/** What Scalasca's own metrics say: which code caused waiting, and where the waiting that they do not explain was. */
export function scalascaProposals({ context }: Lab): Proposal[] {
  const { trace } = context.input;
  const waiting = scalascaWaiting(trace);
  if (!waiting) return [];
  const { locations, processes } = trace.definitions;
  const describe = ({ pattern, byPath }: (typeof waiting.byPattern)[number]) =>
    `${waitMetrics[pattern].label}, mostly in ${context.placeInSource(heaviest(byPath))}`;
  const largest = maxBy(waiting.byPattern, ({ byPath }) => sumOf(byPath));

  const causes = namedCode(
    trace.callTree,
    metricTicks(trace, isDelayCost),
    NOTABLE * context.capacity,
    workPaths(trace),
  );
  const ofLocations =
    causes.length > 0 ? locations.map((_, location) => metricTicks(trace, isDelayCost, [location])) : [];
  const ofCauses = causes.map(({ paths, main, weight }): Proposal => {
    const blame = new Float64Array(processes.length);
    for (const [location, { rank }] of locations.entries())
      blame[rank] += sumOf(paths, (path) => ofLocations[location][path]);
    const least = LEAST_BLAME * maxOf(blame);
    const blamed = [...blame.keys()].filter((rank) => blame[rank] >= least);
    const ranks = blamed.length < processes.length ? blamed : null;
    return {
      kind: 'imbalance',
      title: `${ranks ? 'Load imbalance' : 'Uneven work'} in ${context.place(main)}`,
      message: `Scalasca traces waiting of ${context.summed(weight)} back to ${context.placeInSource(main)}${ranks ? ` on ${context.ranks(ranks)}` : ', on every rank in turn'}. The largest kind of waiting is ${describe(largest)}.`,
      advice: 'Spread this work evenly between each two synchronisations.',
      cost: weight,
      subject: context.subjectAt(main, ranks),
      evidence: { panel: 'functions' },
      preference: PREFERENCE,
      causes: [`ranks in ${main}`, `threads in ${main}`],
      // With even work, the waiting of all threads becomes their share of the runtime.
      fix: { change: 'With this work spread evenly', estimate: weight / context.efficiency.threads },
    };
  });
  const isExplained = 2 * sumOf(causes, ({ weight }) => weight) > sumOf(waiting.byPath);
  const ofPatterns = waiting.byPattern
    .filter(
      ({ pattern, byPath }) => context.isNotable(sumOf(byPath)) && (!isExplained || pattern.endsWith('Contention')),
    )
    .sort((a, b) => sumOf(b.byPath) - sumOf(a.byPath))
    .map(
      (own): Proposal => ({
        kind: own.pattern.endsWith('Contention') ? 'contention' : 'waiting',
        title: `${waitMetrics[own.pattern].label} in ${context.place(heaviest(own.byPath))}`,
        message: `Scalasca measured ${context.summed(sumOf(own.byPath))} of ${describe(own)}.`,
        advice: 'Open the trace itself to see what caused this waiting, and what a fix would gain.',
        cost: sumOf(own.byPath),
        subject: context.subjectAt(heaviest(own.byPath)),
        evidence: { panel: 'functions' },
        fix: null,
      }),
    );
  return [...ofCauses, ...ofPatterns];
}
