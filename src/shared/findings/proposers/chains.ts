import { markPaths } from '../../analysis/matching/call-roles';
import { isForReceiver, isForSender, type WaitIndex } from '../../analysis/waits/waits';
import { groupBy, maxBy, sumOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { median } from '../../base/statistics';
import { Blocks } from '../../simulation/replay/blocks';
import type { Scenario } from '../../simulation/replay/scenario';
import { formatCount } from '../../text/format';
import { farmOf } from '../evidence/farm';
import { heaviest } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { NOTABLE } from '../finding';

/** The blocks of a pipeline hold at least this share of the work. Less is only the packing of an exchange. */
const LEAST_IN_BLOCKS = 0.2;
/** A step that a user can try. It takes three quarters off the filling, and seldom makes the messages too small. */
const PARTS = 4;
/** A loss follows from the order of the calls if this share of it remains when all work is balanced. */
const LEAST_STRUCTURAL = 0.5;
/** From this many ranks that wait for each other in a row, they form a chain. */
const LEAST_CHAIN = 3;
const NEARLY_ALL = 0.9;

/** The typical work between two calls, as seen from a moment of work. Much shorter pauses belong to one exchange. */
function mainStretch(part: Part): number {
  const { first, enter, leave } = part.input.communication.calls;
  const { from, to } = part.workload.range;
  const gaps: number[] = [];
  for (const location of part.mainThreads)
    for (let call = first[location] + 1; call < first[location + 1]; call++)
      if (leave[call - 1] >= from && enter[call] <= to) gaps.push(enter[call] - leave[call - 1]);
  const sorted = Float64Array.from(gaps).sort();
  let half = sumOf(sorted) / 2;
  for (const gap of sorted) {
    half -= gap;
    if (half <= 0) return gap;
  }
  return 0;
}

/** How many ranks wait in a row in the longest chain of these waits, counting the one that is waited for. */
function longestChain(part: Part, some: WaitIndex[], longestPause: number): number {
  const { first, end, causeLocation, causeTime } = part.input.waits;
  const lengths = new Map<WaitIndex, number>();
  let longest = 0;
  for (const wait of [...some].sort((a, b) => end[a] - end[b])) {
    const cause = causeLocation[wait];
    const before = firstAbove(end, causeTime[wait], first[cause], first[cause + 1]) - 1;
    const follows = before >= first[cause] && causeTime[wait] - end[before] <= longestPause;
    lengths.set(wait, ((follows && lengths.get(before)) || 1) + 1);
    longest = Math.max(longest, lengths.get(wait) as number);
  }
  return Math.min(longest, part.mainThreads.length);
}

/** Whether a change still gains once the run is `evened`. If not, it only hides an imbalance or a slow network. */
function isStructural(lab: Lab, scenario: Scenario, evened: Scenario): boolean {
  const gain = lab.gainOf([{ scenario }]);
  const least = Math.max(LEAST_STRUCTURAL * gain, NOTABLE * lab.context.runtime);
  return gain > 0 && lab.runtimeOf(evened) - lab.runtimeOf({ ...evened, ...scenario }) >= least;
}

/** Whether nearly all of this waiting is for a rank that the waiting call sends to as well, as in a halo exchange. */
function areMutual(part: Part, some: WaitIndex[]): boolean {
  const { waits, communication } = part.input;
  const { first, posted, peer, call } = communication.sends;
  const isMutual = (wait: WaitIndex) => {
    const location = part.locationOfWait(wait);
    const partner = part.rankOf(waits.causeLocation[wait]);
    let send = firstAbove(posted, waits.start[wait], first[location], first[location + 1]) - 1;
    for (; send >= first[location] && call[send] === waits.call[wait]; send--) if (peer[send] === partner) return true;
    return false;
  };
  return (
    sumOf(some, (wait) => (isMutual(wait) ? part.ticksOfWait(wait) : 0)) >= NEARLY_ALL * sumOf(some, part.ticksOfWait)
  );
}

function pipeline(lab: Lab, part: Part, waits: WaitIndex[]): Proposal | null {
  const { context } = lab;
  const { calls, sends, receives, receiveOfSend } = part.input.communication;
  const receiving = waits.filter((wait) => isForSender[part.input.waits.pattern[wait]]);
  if (areMutual(part, receiving)) return null;
  const paths = [...new Set(receiving.map(part.pathOfWait))];
  const blocks = new Blocks(part.input.communication);
  const carrying = [...sends.posted.keys()].filter((send) =>
    paths.includes(calls.path[receives.call[receiveOfSend[send]]]),
  );
  const lengths = carrying.map((send) => blocks.ticksOf(send));
  const work = part.workByPath(part.mainThreads);
  const scenario = { splitBlocks: [{ paths, parts: PARTS }] };
  if (
    sumOf(lengths) < LEAST_IN_BLOCKS * sumOf(work) ||
    !isStructural(lab, scenario, { balance: true, network: 'ideal' })
  )
    return null;

  const longest = maxBy(receiving, part.ticksOfWait);
  const call = part.input.waits.call[longest];
  const block = median(lengths);
  const main = heaviest(
    part.workByPath([part.locationOfWait(longest)], { from: calls.leave[call], to: calls.leave[call] + block }),
  );
  return {
    kind: 'pipeline',
    title: 'A pipeline has too few blocks',
    message: `Each rank waits in ${context.placeInSource(part.pathOfWait(longest))} for a block from the rank before it, works on it for ${context.time(block)} in ${context.placeInSource(main)}, and passes it on. So the last ranks idle while the pipeline fills, and the first ones while it drains.`,
    advice:
      'Cut the same work into more and smaller blocks, so that each rank passes on its first result sooner. If the ranks only take turns, as for writing one file, let them all work at once.',
    subject: context.subjectAt(main),
    evidence: context.evidenceOfWait(longest, part.input),
    fix: { change: `With ${PARTS} times as many blocks`, scenario },
  };
}

function exchange(lab: Lab, part: Part, waits: WaitIndex[]): Proposal | null {
  const { context } = lab;
  const { trace } = part.input;
  const blocks = markPaths(trace, ({ role }) => role === 'send' || role === 'receive' || role === 'sendReceive');
  const blocked = waits.filter((wait) => blocks[part.pathOfWait(wait)]);
  if (!context.isNotable(sumOf(blocked, part.ticksOfWait) * part.weight)) return null;
  const callers = new Set(blocked.map((wait) => trace.callTree.parent[part.pathOfWait(wait)]));
  const paths = [...blocks.keys()].filter((path) => blocks[path] && callers.has(trace.callTree.parent[path]));
  const longestPause = mainStretch(part) / 2;
  const scenario = { deferWaits: [{ paths, longestPause }] };
  if (!isStructural(lab, scenario, { balance: true })) return null;

  const most = maxBy(groupBy(blocked, part.pathOfWait), (own) => sumOf(own, part.ticksOfWait));
  const longest = maxBy(most, part.ticksOfWait);
  const path = part.pathOfWait(longest);
  const chain = longestChain(part, blocked, longestPause);
  const awaited = isForReceiver[part.input.waits.pattern[longest]]
    ? 'until its partner receives'
    : 'until its partner sends';
  const effect =
    chain >= LEAST_CHAIN
      ? `, and the partner is blocked in the same way. Up to ${formatCount(chain, 'rank')} wait in a row`
      : '. Ranks wait';
  return {
    kind: 'exchangeOrder',
    title: chain >= LEAST_CHAIN ? 'An exchange runs rank after rank' : 'Blocking calls make ranks take turns',
    message: `${context.placeInSource(path)} blocks ${awaited}${effect}, ${context.summed(sumOf(blocked, part.ticksOfWait) * part.weight)}.`,
    advice:
      'Post all receives with MPI_Irecv and all sends with MPI_Isend, and complete them with one MPI_Waitall. That works unless a rank passes on what it has just received.',
    subject: context.subjectAt(path),
    evidence: context.evidenceOfWait(longest, part.input),
    fix: { change: 'With all these messages under way at once', scenario },
  };
}

/** Waiting that follows from the order of the messages: in a pipeline, or in an exchange with blocking calls. */
export function chainProposals(lab: Lab, part: Part): Proposal[] {
  const { pattern } = part.input.waits;
  const waits = part.waitsWhere((wait) => isForSender[pattern[wait]] || isForReceiver[pattern[wait]]);
  if (
    !lab.context.isNotable(sumOf(waits, part.ticksOfWait) * part.weight) ||
    !lab.replays({ scenario: {} }) ||
    farmOf(part.input)
  )
    return [];
  const proposal = pipeline(lab, part, waits) ?? exchange(lab, part, waits);
  return proposal ? [proposal] : [];
}
