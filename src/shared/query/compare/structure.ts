import type { Matched } from '../../analysis/compare/match-runs';
import { type Both, both, type Side } from '../../analysis/compare/names';
import { haveSameRanks, type Pairing } from '../../analysis/compare/pairing';
import { type Protocols, SAMPLED_SENDS } from '../../analysis/compare/protocols';
import type { Run } from '../../analysis/compare/run';
import { regionOfCall } from '../../analysis/matching/call-roles';
import { type Partners, partnersOf } from '../../analysis/waves/partners-layer';
import { formatBytes, formatCount, formatNumber } from '../../text/format';
import type { Role } from '../../trace/definitions';
import { formatRanks, rankNumber, rankNumbers } from '../../trace/rank-numbers';
import type { FunctionChange } from './functions';
import type { ComparedWave } from './wave-pairs';

export type StructureKind =
  'ranks' | 'threads' | 'iterations' | 'partners' | 'messageSize' | 'protocol' | 'calls' | 'waveSpeed';

/** A way in which the runs differ, apart from how long things take. */
export interface StructureChange {
  kind: StructureKind;
  message: string;
}

/** Sizes and numbers of calls differ from this factor on. */
export const LEAST_FACTOR = 1.1;
const MOST_NAMED = 4;
/** Calls by which ranks meet. Polls are left out, since their number depends on timing. */
const communicating = new Set<Role>([
  'send',
  'receive',
  'sendReceive',
  'postSend',
  'postReceive',
  'wait',
  'collective',
  'postCollective',
  'barrier',
]);

const differ = ([a, b]: Both<number>) => Math.max(a, b) > LEAST_FACTOR * Math.min(a, b);
const countsOf = ([a, b]: Both<number>, unit: string) => `A has ${formatCount(a, unit)} and B ${formatNumber(b)}.`;

function shapeOf(partners: Partners): string | null {
  const ranks = partners.first.length - 1;
  if (!partners.isLine || ranks < 3) return null;
  const shape = partnersOf(partners, 0).includes(ranks - 1) ? 'a ring' : 'a chain';
  return partners.most > 2 ? `${shape} with up to ${partners.most} partners for each rank` : shape;
}

function partnersChange(runs: Both<Run>, pairing: Pairing): string | null {
  const partners = both((side) => runs[side].partners);
  // A tracer may not record the partners at all.
  if (partners.some(({ most }) => most === 0)) return null;
  const shapes = partners.map(shapeOf);
  const ofShapes = shapes[0] && shapes[1] && shapes[0] !== shapes[1] && `A is ${shapes[0]} and B is ${shapes[1]}.`;
  if (!haveSameRanks(runs, pairing)) return ofShapes || null;

  const { definitions } = runs[0].trace;
  const listsOf = (rank: number) => partners.map((own) => formatRanks(rankNumbers(definitions, partnersOf(own, rank))));
  const changed = [...definitions.processes.keys()].filter(
    (rank) => partnersOf(partners[0], rank).join() !== partnersOf(partners[1], rank).join(),
  );
  if (changed.length === 0) return null;
  const [inA, inB] = listsOf(changed[0]).map((list) => list || 'none');
  const example = `The partners of rank ${rankNumber(definitions, changed[0])} are ${inA} in A and ${inB} in B.`;
  return `${ofShapes || `${formatCount(changed.length, 'rank has', 'ranks have')} other partners in B.`} ${example}`;
}

/** Of a sample. It is 0 where the trace has no sizes. */
function meanMessageSize({ communication: { sends } }: Run): number {
  const count = Math.min(sends.length, SAMPLED_SENDS);
  let bytes = 0;
  for (let at = 0; at < count; at++) bytes += Math.max(0, sends.bytes.get(Math.floor((at * sends.length) / count)));
  return count && bytes / count;
}

function sizeChange(runs: Both<Run>): string | null {
  const sizes = both((side) => meanMessageSize(runs[side]));
  if (sizes.includes(0) || !differ(sizes)) return null;
  return `A message has ${formatBytes(sizes[0])} in A and ${formatBytes(sizes[1])} in B, on average.`;
}

function protocolChanges(runs: Both<Run>, { rendezvous, blockingCollective }: Protocols): string[] {
  const [own, other] = [(side: Side) => 'AB'[side], (side: Side) => 'BA'[side]];
  const messages = [];
  if (rendezvous !== null)
    messages.push(
      `In ${own(rendezvous)}, sends wait for their receive (rendezvous). In ${other(rendezvous)} they do not (eager).`,
    );
  if (blockingCollective) {
    const { side, wait } = blockingCollective;
    const { trace, communication, waits } = runs[side];
    const name = regionOfCall(trace, communication.calls, waits.call.get(wait))?.name ?? 'a collective';
    messages.push(
      `In ${own(side)}, ranks wait in ${name} for ranks from which they need no data. In ${other(side)} they do not.`,
    );
  }
  return messages;
}

/** The calls whose number differs by more than the numbers of ranks and of iterations explain. */
function callsChange(
  runs: Both<Run>,
  pairing: Pairing,
  functions: FunctionChange[],
  /** Null unless one run has extra ones. */
  iterations: Both<number> | null,
): string | null {
  const ranks = both((side) => runs[side].trace.definitions.processes.length);
  const isExplained = ({ calls }: FunctionChange, by: Both<number>) => !differ([calls[0] / by[0], calls[1] / by[1]]);
  const changed = functions.filter((row, name) => {
    if (!communicating.has(pairing.regions[name].role) || isExplained(row, [1, 1])) return false;
    // How the number of messages grows with the ranks depends on the program.
    if (ranks[0] !== ranks[1]) return row.calls.includes(0);
    return !iterations || !isExplained(row, iterations);
  });
  if (changed.length === 0) return null;
  const size = ({ calls: [a, b] }: FunctionChange) => Math.abs(b - a);
  const named = [...changed].sort((a, b) => size(b) - size(a)).slice(0, MOST_NAMED);
  const list = named
    .map(({ name, calls: [a, b] }) => `${name} (${formatNumber(a)} in A, ${formatNumber(b)} in B)`)
    .join(', ');
  const more = changed.length > named.length ? `, and ${changed.length - named.length} more` : '';
  return `The numbers of calls differ: ${list}${more}.`;
}

/** Of the costliest wave that both runs have. */
function waveSpeedChange(waves: Both<ComparedWave | null>[]): string | null {
  const [a, b] = waves.find((two) => two[0] && two[1]) ?? [];
  if (!a || !b) return null;
  const isInRanks = a.ranksPerSecond !== null && b.ranksPerSecond !== null;
  const speeds = both((side) => [a, b][side][isInRanks ? 'ranksPerSecond' : 'hopsPerSecond'] ?? 0);
  if (!speeds.every((speed) => speed > 0) || !differ(speeds)) return null;
  const [inA, inB] = speeds.map((speed) => `${formatNumber(speed)} ${isInRanks ? 'ranks' : 'hops'}/s`);
  const factor = formatNumber(speeds[1] / speeds[0]);
  return `The wave from rank ${a.originRank} is ${factor} times as fast in B: ${inB}, against ${inA} in A.`;
}

interface Input {
  runs: Both<Run>;
  pairing: Pairing;
  functions: FunctionChange[];
  /** These two are null where the calls were not matched. Only the sizes of the runs are compared then. */
  protocols: Protocols | null;
  matched: Matched | null;
  waves: Both<ComparedWave | null>[];
}

export function structureChanges({ runs, pairing, functions, protocols, matched, waves }: Input): StructureChange[] {
  const changes: StructureChange[] = [];
  const add = (kind: StructureKind, message: string | null) => message && changes.push({ kind, message });
  const ranks = both((side) => runs[side].trace.definitions.processes.length);
  const rows = both((side) => runs[side].trace.definitions.locations.filter(({ kind }) => kind !== 'counters').length);
  const matching = protocols ? ' Calls are matched only on the ranks that both have.' : '';
  if (ranks[0] !== ranks[1]) add('ranks', countsOf(ranks, 'rank') + matching);
  else if (rows[0] !== rows[1]) add('threads', countsOf(rows, 'thread'));
  if (!protocols) return changes;

  // The counts alone may differ because one run's iterations were found from other calls.
  const iterations = matched?.pathAccounts.extraIterations.entries ? matched.pathAccounts.iterations : null;
  if (iterations) add('iterations', countsOf(iterations, 'iteration'));
  add('partners', partnersChange(runs, pairing));
  add('messageSize', sizeChange(runs));
  for (const message of protocolChanges(runs, protocols)) add('protocol', message);
  add('calls', callsChange(runs, pairing, functions, iterations));
  // Noise makes waves too, and their speeds scatter. So a speed is given only where the structure can explain it.
  if (changes.length > 0) add('waveSpeed', waveSpeedChange(waves));
  return changes;
}
