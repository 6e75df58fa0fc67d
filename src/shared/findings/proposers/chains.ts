import { markPaths } from '../../analysis/matching/call-roles';
import { isForReceiver, isForSender, type WaitIndex } from '../../analysis/waits/waits';
import { groupBy, maxBy, sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { Blocks } from '../../simulation/replay/blocks';
import { formatCount } from '../../text/format';
import { areMutual, hubOf, isStructural, LEAST_CHAIN, longestChain, mainStretch } from '../evidence/chains';
import { farmOf } from '../evidence/farm';
import { heaviest } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { capitalised } from '../words';

/** The blocks of a pipeline hold at least this share of the work. Less is only the packing of an exchange. */
const LEAST_IN_BLOCKS = 0.2;
/** A step that a user can try. It takes three quarters off the filling, and seldom makes the messages too small. */
const PARTS = 4;
/** A message of at most this size carries no part of a field. It only says whose turn it is. */
const TOKEN_BYTES = 8;
/** If the average rank waits less than this share of the gain, that comes from overlapping a question with its answer. */
const LEAST_WAITED = 0.3;
/** If the turns of all ranks are less than this share of the main computation, they are only steps between calls. */
const LEAST_GUARDED = 0.05;
/** A rank of a chain passes a block on within this multiple of the usual block. */
const LONGEST_BLOCK = 2;

/** The messages that ranks wait for, as the blocks of a pipeline. Null if no rank passes anything on. */
function blocksOf(part: Part, waits: WaitIndex[]) {
  const { calls, sends, receives, collectives, receiveOfSend } = part.input.communication;
  const receiving = waits.filter((wait) => isForSender[part.input.waits.pattern.get(wait)]);
  if (areMutual(part, receiving)) return null;
  const paths = [...new Set(receiving.map(part.pathOfWait))];
  const blocks = new Blocks(part.input.communication);
  const carrying = [...Array(sends.length).keys()].filter((send) =>
    paths.includes(calls.path.get(receives.call.get(receiveOfSend.get(send)))),
  );
  const lengths = carrying.map((send) => blocks.ticksOf(send));
  const block = median(lengths);
  const ranks = part.mainThreads.length;
  if (longestChain(part, receiving, LONGEST_BLOCK * block) < Math.min(LEAST_CHAIN, ranks)) return null;
  return {
    paths,
    block,
    longest: maxBy(receiving, part.ticksOfWait),
    holdMuchWork: sumOf(lengths) >= LEAST_IN_BLOCKS * sumOf(part.workByPath(part.mainThreads)),
    // A token goes round at most once between two collectives, and guards some work.
    areTokens:
      ranks * block > LEAST_GUARDED * mainStretch(part) &&
      carrying.length <= collectives.length + ranks &&
      carrying.every((send) => sends.bytes.get(send) <= TOKEN_BYTES),
  };
}

function pipeline(
  lab: Lab,
  part: Part,
  { paths, block, longest, areTokens }: NonNullable<ReturnType<typeof blocksOf>>,
): Proposal | null {
  const { context } = lab;
  const scenario = areTokens ? { skipWaits: [{ paths }] } : { splitBlocks: [{ paths, parts: PARTS }] };
  if (!isStructural(lab, scenario, { balance: true, network: 'ideal' })) return null;
  const from = part.input.communication.calls.leave.get(part.input.waits.call.get(longest));
  const main = heaviest(part.workByPath([part.locationOfWait(longest)], { from, to: from + block / 2 }));
  const [call, work] = [
    context.placeInSource(part.pathOfWait(longest)),
    `${context.time(block)} in ${context.placeInSource(main)}`,
  ];
  const placed = { subject: context.subjectAt(main), evidence: context.evidenceOfWait(longest, part.input) };
  if (areTokens)
    return {
      ...placed,
      kind: 'serialWork',
      title: `The ranks take turns in ${context.place(main)}`,
      message: `Each rank waits in ${call} for its turn, works for ${work}, and then tells the next one. The messages carry next to no data.`,
      advice:
        'Let all ranks do their parts at the same time. If they pass on an offset or a sum, get that from MPI_Exscan.',
      fix: { change: 'With all ranks doing this work at once', scenario },
    };
  return {
    ...placed,
    kind: 'pipeline',
    title: 'A pipeline has too few blocks',
    message: `Each rank waits in ${call} for a block from the rank before it, works on it for ${work}, and passes it on. So the last ranks idle while the pipeline fills, and the first ones while it drains.`,
    advice: 'Cut the same work into more and smaller blocks, so that each rank passes on its first result sooner.',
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
  const waited = (sumOf(blocked, part.ticksOfWait) * part.weight) / part.mainThreads.length;
  if (waited < LEAST_WAITED * lab.gainOf([{ scenario }])) return null;

  const most = maxBy(groupBy(blocked, part.pathOfWait), (own) => sumOf(own, part.ticksOfWait));
  const longest = maxBy(most, part.ticksOfWait);
  const path = part.pathOfWait(longest);
  const chain = longestChain(part, blocked, longestPause);
  const hub = chain < LEAST_CHAIN ? hubOf(part, blocked) : null;
  if (hub) {
    const [who, sends] = [context.ranks([hub.rank]), isForSender[part.input.waits.pattern.get(longest)]];
    return {
      kind: 'exchangeOrder',
      title: `${capitalised(who)} ${sends ? 'sends to' : 'receives from'} the others one after another`,
      message: `${formatCount(hub.served, 'rank')} wait for their turn in ${context.placeInSource(path)}, ${context.summed(sumOf(blocked, part.ticksOfWait) * part.weight)}.`,
      advice: `Use a collective such as ${sends ? 'MPI_Bcast or MPI_Scatterv' : 'MPI_Gatherv or MPI_Reduce'}, or let ${who} post all its messages at once.`,
      subject: context.subjectAt(path, [hub.rank]),
      evidence: context.evidenceOfWait(longest, part.input),
      // The messages would share one link, which a replay does not know.
      fix: { change: 'With all these messages under way at once', scenario, isUpperBound: true },
    };
  }
  const awaited = isForReceiver[part.input.waits.pattern.get(longest)]
    ? 'until its partner receives'
    : 'until its partner sends';
  const effect =
    chain >= LEAST_CHAIN
      ? `, and the partner is blocked in the same way. Up to ${formatCount(chain, 'rank')} wait in a row, for`
      : '. That takes';
  return {
    kind: 'exchangeOrder',
    title: chain >= LEAST_CHAIN ? 'An exchange runs rank after rank' : 'Blocking calls make ranks take turns',
    message: `${context.placeInSource(path)} blocks ${awaited}${effect} ${context.summed(sumOf(blocked, part.ticksOfWait) * part.weight)}.`,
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
  const waits = part.waitsWhere((wait) => isForSender[pattern.get(wait)] || isForReceiver[pattern.get(wait)]);
  if (
    !lab.context.isNotable(sumOf(waits, part.ticksOfWait) * part.weight) ||
    !lab.replays({ scenario: {} }) ||
    farmOf(part.input)
  )
    return [];
  const blocks = blocksOf(part, waits);
  const asPipeline = () => blocks && pipeline(lab, part, blocks);
  const proposal =
    blocks?.holdMuchWork || blocks?.areTokens
      ? (asPipeline() ?? exchange(lab, part, waits))
      : (exchange(lab, part, waits) ?? asPipeline());
  return proposal ? [proposal] : [];
}
