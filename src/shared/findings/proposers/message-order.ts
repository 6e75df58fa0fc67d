import { markPaths } from '../../analysis/matching/call-roles';
import { isForReceiver, WaitFlag, type WaitIndex } from '../../analysis/waits/waits';
import { groupBy, maxBy, sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { farmOf } from '../evidence/farm';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';

/** Taking messages as they come is a small change, so it comes before a rebalancing that gains a little more. */
const PREFERENCE_OF_ORDER = 1.3;
/** A send that waits is often a symptom, of an imbalance or of a whole exchange. */
const PREFERENCE_OF_POSTING = 0.7;
/** Receives belong to one loop if the work between them is within this multiple of the usual work there. */
const SAME_LOOP = 2;

/** Senders have work of their own if it could hide this share of their waiting. */
const LEAST_HIDDEN = 0.2;

/** Of the call paths with such waits, that which has most, if that is notable. */
function mostWaitedIn({ context }: Lab, part: Part, test: (wait: WaitIndex) => unknown) {
  const byPath = groupBy(part.waitsWhere(test), part.pathOfWait);
  if (byPath.length === 0) return null;
  const waits = maxBy(byPath, (own) => sumOf(own, part.ticksOfWait));
  const [ticks, longest] = [sumOf(waits, part.ticksOfWait) * part.weight, maxBy(waits, part.ticksOfWait)];
  const ranks = [...new Set(waits.map((wait) => part.rankOf(part.locationOfWait(wait))))];
  // One rank that all others need can hold up the run, though its own waiting is a small share of all.
  if (!context.isNotable(ticks * Math.max(1, part.mainThreads.length / ranks.length))) return null;
  const path = part.pathOfWait(longest);
  const subject = context.subjectAt(path, ranks.length < part.mainThreads.length ? ranks : null);
  return { path, waits, ticks, longest, subject, evidence: context.evidenceOfWait(longest, part.input) };
}

/** A loop that receives in a fixed order and works on each message, while later ones are there already. */
export function wrongOrderProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { trace, waits, communication } = part.input;
  const takesOne = markPaths(trace, ({ role, name }) => role === 'receive' || (role === 'wait' && /wait$/i.test(name)));
  const isPassedOver = (wait: WaitIndex) =>
    waits.flags.get(wait) & (WaitFlag.wrongOrderSameSource | WaitFlag.wrongOrderOtherSource);
  const found = mostWaitedIn(lab, part, (wait) => isPassedOver(wait) && takesOne[part.pathOfWait(wait)]);
  if (!found || farmOf(part.input)) return [];
  const { path, ticks, longest, subject, evidence } = found;
  const { first, enter, leave, path: paths } = communication.calls;
  const location = part.locationOfWait(longest);
  const pauses: number[] = [];
  for (let call = first[location] + 1; call < first[location + 1]; call++)
    if (paths.get(call) === path && paths.get(call - 1) === path) pauses.push(enter.get(call) - leave.get(call - 1));
  if (pauses.length === 0) return [];
  return [
    {
      kind: 'wrongOrder',
      title: 'Messages are received in the wrong order',
      message: `${context.placeInSource(path)} waits ${context.summed(ticks)} for one message while another is ready. Each is followed by ${context.time(median(pauses))} of work, which could be done meanwhile.`,
      advice: 'Receive in the order of arrival, with MPI_ANY_SOURCE or MPI_Waitany.',
      subject,
      evidence,
      preference: PREFERENCE_OF_ORDER,
      fix: {
        change: 'With each message handled as it arrives',
        // This lets the work on the last message overlap too.
        scenario: { deferWaits: [{ paths: [path], longestPause: SAME_LOOP * median(pauses) }] },
        isUpperBound: true,
      },
    },
  ];
}

/** A send that blocks until the receiver gets to its receive, while the sender has work to do. */
export function lateReceiverProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { trace, waits } = part.input;
  const isSend = markPaths(trace, ({ role }) => role === 'send');
  const found = mostWaitedIn(
    lab,
    part,
    (wait) => isForReceiver[waits.pattern.get(wait)] && isSend[part.pathOfWait(wait)],
  );
  if (!found || farmOf(part.input)) return [];
  const { path, ticks, subject, evidence } = found;
  const { enter, leave, first } = part.input.communication.calls;
  const workAfter = (wait: WaitIndex) => {
    const call = waits.call.get(wait);
    return (
      (call + 1 < first[part.locationOfWait(wait) + 1] ? enter.get(call + 1) : part.workload.range.to) - leave.get(call)
    );
  };
  const hidden = sumOf(found.waits, (wait) => Math.min(part.ticksOfWait(wait), workAfter(wait)));
  if (hidden * part.weight < LEAST_HIDDEN * ticks) return [];
  return [
    {
      kind: 'lateReceiver',
      title: `${context.place(path)} waits for its receiver`,
      message: `${context.placeInSource(path)} cannot return before its message is received. Senders wait ${context.summed(ticks)} for that, and have work of their own afterwards.`,
      advice:
        'Post the receive early with MPI_Irecv, or send with MPI_Isend and wait only when the buffer is needed again.',
      subject,
      evidence,
      preference: PREFERENCE_OF_POSTING,
      fix: {
        change: 'If these sends waited only at the next MPI call',
        scenario: { deferWaits: [{ paths: [path], longestPause: part.ticks }] },
      },
    },
  ];
}
