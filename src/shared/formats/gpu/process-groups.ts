import { groupBy, grouped, maxOf, minOf } from '../../base/lists';
import { NONE, type RankNumber } from '../../trace/definitions';
import type { Communicating } from '../../trace/kernel-patterns';
import { collectiveOperations } from '../../trace/tables';
import { collectiveBits, Flag, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import { matchParts } from './match-parts';
import { matchTransfers, type Transfer } from './transfers';

/** One rank's part in an operation: a kernel, or a call of Gloo. Its times are on its file's clock. */
export interface Part extends Communicating {
  track: Track;
  start: number;
  end: number;
  /** The rest is given where the profiler records it. A group has the same name on all its ranks. */
  group?: string;
  groupSize?: number;
  /** Bytes. */
  sent?: number;
  received?: number;
  /** Of a single send or receive. */
  peer?: RankNumber;
  tag?: number;
}

/** Matches NCCL, Gloo and their like across ranks, between which profilers record no links. */
export class ProcessGroups {
  private readonly parts: Part[] = [];

  constructor(private readonly unsorted: UnsortedTrace) {}

  add(part: Part): void {
    this.parts.push(part);
  }

  /** Once every track has its process and its shift. */
  finish(): void {
    const isSingle = ({ operation }: Part) => operation === 'send' || operation === 'receive';
    const parts = this.parts.sort((one, other) => one.start + one.track.shift - other.start - other.track.shift);
    const hasPeer = (part: Part): part is Transfer => isSingle(part) && part.peer !== undefined;
    const paired = matchTransfers(this.unsorted, parts.filter(hasPeer));
    // Those of a thread are reported as calls that hold no message.
    const unpaired = parts.filter((part) => isSingle(part) && !paired.has(part) && part.track.kind === 'stream');
    if (unpaired.length > 0) this.unsorted.defect('unpairedKernel', unpaired[0].track.process.name, unpaired.length);

    const ranks = groupBy(
      parts.filter((part) => !isSingle(part)),
      ({ track }) => track.process,
    );
    const members = ranks.flatMap((own) => [...grouped(own, groupNamer(own))]);
    for (const [name, ofGroup] of grouped(members, ([name]) => name))
      this.match(
        name,
        ofGroup.map(([, own]) => own),
      );
  }

  private match(group: string, members: Part[][]): void {
    const { unsorted } = this;
    const [[first]] = members;
    const isInferred = first.group === undefined;
    const found = members.length > 1 ? matchParts(members) : [];
    const fewest = minOf(members.map(({ length }) => length));
    const operations = isInferred && found.length < LEAST_MATCHED_SHARE * fewest ? found.filter(endTogether) : found;
    const all = members.flat();
    const name = all.some(({ operation }) => operation === 'unknown') ? `${group} (operations not recorded)` : group;
    const size = maxOf(all.map(({ groupSize }) => groupSize ?? 0)) || undefined;
    const matched = new Set(operations.flat());
    if (matched.size > 0) {
      const tracks = members.map(([{ track }]) => track);
      this.write(matched, unsorted.addCommunicator(name, tracks, size), isInferred ? Flag.inferred : 0);
      if (isInferred) unsorted.defect('inferredCollective', name, operations.length);
    }
    // On a communicator without members they match nothing, but keep their sizes.
    const rest = all.filter((part) => !matched.has(part));
    if (rest.length > 0) this.write(rest, unsorted.addCommunicator(`${name}, not matched`, [], size), 0);
  }

  private write(parts: Iterable<Part>, communicator: number, flags: number): void {
    const { spool } = this.unsorted;
    for (const { track, start, operation, sent = 0, received = 0 } of parts) {
      // Whatever an unknown operation is, all its members wait for each other.
      const index = collectiveOperations.findIndex(
        (name) => name === (operation === 'unknown' ? 'allreduce' : operation),
      );
      spool.add(track, start, Kind.bytesReceived, 0, 0, 0, Flag.ofSlice, received);
      spool.add(
        track,
        start,
        Kind.collective,
        0,
        communicator,
        NONE,
        collectiveBits(index, flags | Flag.ofSlice),
        sent,
      );
    }
  }
}

/** Ranks that are not in one group may still run some operations at the same time, but not most. */
const LEAST_MATCHED_SHARE = 0.6;
/** If fewer match, only parts that end within this share of their length are no coincidence. */
const MOST_SPREAD_OF_ENDS = 0.05;

function endTogether(parts: Part[]): boolean {
  const ends = parts.map(({ end, track }) => end + track.shift);
  return maxOf(ends) - minOf(ends) <= MOST_SPREAD_OF_ENDS * minOf(parts.map(({ start, end }) => end - start));
}

/** Names the groups of one rank's parts. Each unnamed one has a stream of its own, and ranks create these in one order. */
function groupNamer(parts: Part[]): (part: Part) => string {
  const unnamed = parts.filter(({ group }) => group === undefined);
  const streams = [...new Set(unnamed.map(({ track }) => track))]
    .filter(({ kind }) => kind === 'stream')
    .sort((one, other) => one.order - other.order);
  // A rank has tracks of the same names in each of its profiler's cycles.
  const names = [...new Set(streams.map(({ name }) => name))];
  return ({ group, library, track }) =>
    group ?? (track.kind === 'stream' ? `${library} stream ${names.indexOf(track.name)}` : library);
}
