import { markPaths } from '../../analysis/matching/call-roles';
import { sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { countsEachMember } from '../../simulation/collectives';
import { formatBytes, formatCount } from '../../text/format';
import { type LocationIndex, NONE, type Role, type TimeRange } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import { heaviest } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';

/** Up to this size a message costs little more than an empty one, on any usual network. */
const SMALL_BYTES = 4096;
/** Fewer messages to one partner in a row are the usual faces, edges and corners. */
const LEAST_IN_A_ROW = 6;
/** Calls are in a row unless more work lies between them than this many calls take, but within these bounds. */
const PAUSE_IN_CALLS = 4;
const SHORT_PAUSE_SECONDS = 2e-6;
const LONG_PAUSE_SECONDS = 400e-6;
/** A tracer spends about this long outside each call that it records. That time goes with the call. */
const TRACER_SECONDS = 0.2e-6;

/** Letting all these messages travel at once gains about as much, but leaves their number as it is. */
const PREFERENCE = 1.5;

const messaging = new Set<Role>(['send', 'receive', 'sendReceive', 'postSend', 'postReceive', 'wait', 'collective']);

/** Within a range: the small operations of a location, for each partner or collective call that has many of them. */
function repeatedIn(
  { input: { trace, communication }, rankOf }: Part,
  location: LocationIndex,
  { from, to }: TimeRange,
) {
  const { calls, sends, receives, collectives, sendOfReceive, instances, instanceOfCollective } = communication;
  const found = new Map<number, { isCollective: boolean; count: number; bytes: number }>();
  const all = { messages: 0, collectives: 0 };
  const membersOf = (instance: number) => instances.sizeOf(instance) || 1;
  // The size of an inferred one is unknown.
  const sizeOfCollective = (row: number) => {
    if (collectives.flags.get(row) & OperationFlag.inferred) return Infinity;
    const { sent, received, root } = collectives;
    const isLeaf = root.get(row) !== NONE && root.get(row) !== rankOf(location);
    const bytes = root.get(row) === NONE ? sent.get(row) : Math.max(sent.get(row), received.get(row));
    return isLeaf || !countsEachMember(trace.definitions, collectives.operation.get(row))
      ? bytes
      : bytes / membersOf(instanceOfCollective.get(row));
  };
  for (const [kind, { first, posted }, partnerOf, bytesOf] of [
    [0, sends, (row: number) => sends.peer.get(row), (row: number) => sends.bytes.get(row)],
    [
      1,
      receives,
      (row: number) => receives.peer.get(row),
      (row: number) => sends.bytes.get(sendOfReceive.get(row)) || 0,
    ],
    [
      2,
      collectives,
      (row: number) => calls.path.get(collectives.call.get(row)),
      (row: number) => sizeOfCollective(row),
    ],
  ] as const) {
    for (
      let row = posted.firstAtLeast(from, first[location], first[location + 1]);
      row < first[location + 1] && posted.get(row) < to;
      row++
    ) {
      const own = found.get(3 * partnerOf(row) + kind) ?? { isCollective: kind === 2, count: 0, bytes: 0 };
      found.set(3 * partnerOf(row) + kind, own);
      own.count++;
      own.bytes += bytesOf(row);
      all[own.isCollective ? 'collectives' : 'messages']++;
    }
  }
  const repeated = [...found.values()].filter(
    ({ count, bytes }) => count >= LEAST_IN_A_ROW && bytes <= SMALL_BYTES * count,
  );
  const spared = (kind: boolean) =>
    sumOf(repeated, ({ isCollective, count }) => (isCollective === kind ? count - 1 : 0));
  // The shares of the messages and of the collectives that packing would spare.
  return {
    repeated,
    ofMessages: spared(false) / all.messages || 0,
    ofCollectives: spared(true) / all.collectives || 0,
  };
}

/** Many small messages in a row to the same partner, which could be one. */
export function smallMessageProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { trace } = part.input;
  const { ticksPerSecond } = trace.definitions;
  const isCall = markPaths(trace, ({ role }) => messaging.has(role));
  const isCollective = markPaths(trace, ({ role }) => role === 'collective');
  // By call path. Calls count by their number, since their measured time includes waiting.
  const [all, merged, ticksInRows] = [0, 1, 2].map(() => new Float64Array(isCall.length));
  const rows = { count: 0, bytes: 0, partners: 0, worst: { ticks: 0, location: NONE, from: 0, to: 0 } };
  for (const location of part.mainThreads) {
    const { length, start, end, path, work, waiting } = part.workload.track(location);
    const lengths: number[] = [];
    for (let row = 0; row < length; row++) if (isCall[path[row]]) lengths.push(end[row] - start[row] - waiting[row]);
    const longestPause = Math.min(
      LONG_PAUSE_SECONDS * ticksPerSecond,
      Math.max(SHORT_PAUSE_SECONDS * ticksPerSecond, PAUSE_IN_CALLS * median(lengths)),
    );
    for (let row = 0; row < length; row++) all[path[row]] += isCall[path[row]] || work[row];
    for (let first = 0, last = 0; first < length; first = ++last) {
      if (!isCall[path[first]]) continue;
      let calls = 1;
      for (let row = first + 1; row < length && start[row] - end[last] <= longestPause; row++) {
        if (!isCall[path[row]]) continue;
        last = row;
        calls++;
      }
      if (calls < LEAST_IN_A_ROW) continue;
      const range = { from: start[first], to: end[last] };
      const { repeated, ofMessages, ofCollectives } = repeatedIn(part, location, range);
      if (repeated.length === 0) continue;
      for (let row = first; row <= last; row++) {
        const own = path[row];
        const spared = !isCall[own]
          ? Math.max(ofMessages, ofCollectives)
          : isCollective[own]
            ? ofCollectives
            : ofMessages;
        merged[own] += spared * (isCall[own] || Math.min(work[row], TRACER_SECONDS * ticksPerSecond));
        if (isCall[own] && spared > 0) ticksInRows[own] += end[row] - start[row];
      }
      rows.count += sumOf(repeated, ({ count }) => count);
      rows.bytes += sumOf(repeated, ({ bytes }) => bytes);
      rows.partners += repeated.length;
      if (range.to - range.from > rows.worst.ticks) rows.worst = { ticks: range.to - range.from, location, ...range };
    }
  }
  if (!context.isNotable(sumOf(ticksInRows) * part.weight)) return [];

  const main = heaviest(ticksInRows);
  const noun = isCollective[main] ? 'collective' : 'message';
  const scale = [...merged.keys()].flatMap((path) =>
    merged[path] > 0 ? { region: { paths: [path] }, factor: 1 - merged[path] / all[path] } : [],
  );
  return [
    {
      kind: 'smallMessages',
      title: `Many small ${noun}s in ${context.place(main)}`,
      message: `${context.placeInSource(main)} handles ${formatCount(Math.round(rows.count / rows.partners), noun)} in a row${noun === 'message' ? ' for the same partner' : ''}, of ${formatBytes(Math.round(rows.bytes / rows.count))} on average. Each pays the fixed cost of a call, and together they take ${context.summed(sumOf(ticksInRows) * part.weight)}.`,
      advice: `Pack the values into one ${noun}${noun === 'message' ? ' for each partner' : ''}, unless each depends on the answer to the one before. More bandwidth would not help.`,
      subject: context.subjectAt(main),
      evidence: { range: context.interval(rows.worst), location: rows.worst.location },
      preference: PREFERENCE,
      causes: [`call ${main}`],
      fix: { change: `With one ${noun} in place of each such row`, scenario: { scale } },
    },
  ];
}
