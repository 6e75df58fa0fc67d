import { markPaths } from '../../analysis/matching/call-roles';
import { maxBy, sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import type { Scenario } from '../../simulation/replay/scenario';
import { formatCount, formatRoughShare } from '../../text/format';
import { farmOf } from '../evidence/farm';
import { heaviest } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';

/** Queues grow long at a master that is busy for this share of the time. */
const BUSY = 0.5;
/** The farm explains the waiting better than a rule that does not know that tasks can go to any worker. */
const PREFERENCE = 1.5;

const marked = (marks: ArrayLike<number>) => Array.from(marks, (_, path) => path).filter((path) => marks[path] > 0);

/** Workers idle either between tasks, which is the master's fault, or at the end, which is that of the last tasks. */
export function farmProposals({ context }: Lab, part: Part): Proposal[] {
  const farm = farmOf(part.input);
  if (!farm) return [];
  const { master, workers, tasks, range } = farm;
  const { trace, waits } = part.input;
  const span = range.to - range.from;
  const [ofMaster, ofWorkers] = [part.workByPath([master], range), part.workByPath(workers, range)];
  const orders = new Set(tasks.slice(workers.length).map(({ call }) => call));
  const queueing = part.waitsWhere((wait) => orders.has(waits.call.get(wait)));
  const queued = sumOf(queueing, part.ticksOfWait);
  const idleAtEnd = workers.length * span - sumOf(ofWorkers) - queued;
  const ranks = workers.map(part.rankOf);
  const messaging = marked(
    markPaths(trace, ({ role }) => ['send', 'receive', 'sendReceive', 'probe', 'wait', 'test'].includes(role)),
  );
  // Each worker gets an equal share, and its next task as soon as it asks.
  const selfScheduled: Scenario = {
    level: [{ code: { paths: marked(ofWorkers) }, pools: [workers], differences: 'all' }],
    skipWaits: [{ paths: messaging, ranks, keepEvery: Number.MAX_SAFE_INTEGER }],
  };

  if (idleAtEnd > queued) {
    const longest = maxBy(tasks, ({ from, to }) => to - from);
    const main = heaviest(part.workByPath([longest.worker], longest));
    return [
      {
        kind: 'tasks',
        title: `The tasks in ${context.place(main)} are too coarse`,
        message: `${formatCount(workers.length, 'worker')} share ${formatCount(Math.round(tasks.length * part.weight), 'task')} in ${context.placeInSource(main)}. The longest takes ${context.time(longest.to - longest.from)}, and the median one ${context.time(median(tasks.map(({ from, to }) => to - from)))}. While the last ones run, the other workers idle ${context.summed(idleAtEnd * part.weight)}.`,
        advice: 'Cut the large tasks into smaller ones, or hand them out first.',
        subject: context.subjectAt(main),
        evidence: { range: context.interval(longest), location: longest.worker },
        preference: PREFERENCE,
        fix: { change: 'With tasks so small that all workers finish together', scenario: selfScheduled },
      },
    ];
  }

  const { length, start, waiting } = part.workload.track(master);
  let busy = span;
  for (let row = 0; row < length; row++) if (start[row] >= range.from && start[row] < range.to) busy -= waiting[row];
  if (busy < BUSY * span || queueing.length === 0) return [];
  const [work, main, rank] = [sumOf(ofMaster), heaviest(ofMaster), part.rankOf(master)];
  const computes = work > busy / 2;
  const who = context.ranks([rank]);
  return [
    {
      kind: 'busyMaster',
      title: `The master, ${who}, is overloaded`,
      message: `The master, ${who}, is busy for ${formatRoughShare(busy / span)} of the time, ${computes ? 'mostly in' : 'mostly with the messages of'} ${context.placeInSource(main)}. It needs ${context.time(busy / tasks.length)} for each task, so its ${formatCount(workers.length, 'worker')} queue for their next one: ${context.summed(queued * part.weight)}.`,
      advice: computes
        ? `Move the work in ${context.place(main)} to the workers, so that the master only hands out tasks. More workers would not help.`
        : 'Hand out larger tasks, or several at a time. More workers would not help.',
      subject: context.subjectAt(main, [rank]),
      evidence: context.evidenceOfWait(maxBy(queueing, part.ticksOfWait), part.input),
      preference: PREFERENCE,
      causes: [`work of ${main}`],
      fix: {
        change: computes ? "With the master's work done by the workers" : 'With no queue at the master',
        scenario: {
          ...selfScheduled,
          skipWaits: [...(selfScheduled.skipWaits ?? []), ...(computes ? [] : [{ paths: messaging, ranks: [rank] }])],
          scale: [
            { region: { paths: marked(ofMaster) }, ranks: [rank], factor: 0 },
            { region: { paths: marked(ofWorkers) }, ranks, factor: 1 + work / sumOf(ofWorkers) },
          ],
        },
      },
    },
  ];
}
