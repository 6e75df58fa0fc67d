import { groupBy } from '../../base/lists';
import { median } from '../../base/statistics';
import { NONE } from '../../trace/definitions';
import { operationNamed } from '../sorting/collective-names';
import { collectiveBits, Flag, Kind } from '../sorting/records';
import type { Track, UnsortedProcess, UnsortedTrace } from '../sorting/unsorted-trace';
import { matchTransfers, type Transfer } from './transfers';

/** One rank's part in a collective, on its file's clock. */
interface Part {
  track: Track;
  start: number;
  end: number;
  operation: number;
  /** The process group, if the profiler names it. */
  group: string | undefined;
  sent: number;
  received: number;
}

/** One rank's parts in a group. `offset` brings them to a common clock. */
interface Member {
  parts: Part[];
  next: number;
  offset: number;
}

const elementBytes: [RegExp, number][] = [
  [/Double|Long|ComplexFloat/, 8],
  [/Half|BFloat16|Short/, 2],
  [/Byte|Char|Bool|Float8/, 1],
];

/** Ranks leave a collective together, so if nearly all pairs agree on how far two clocks are apart, they are. */
function offsetOf({ parts, offset }: Member, first: Member): number {
  if (parts.length !== first.parts.length) return offset;
  const apart = median(parts.map(({ end }, index) => first.parts[index].end - end));
  const overlapping = parts.filter(
    ({ start, end }, index) => start + apart <= first.parts[index].end && end + apart >= first.parts[index].start,
  );
  return overlapping.length >= 0.9 * parts.length ? first.offset + apart : offset;
}

/** Matches NCCL and Gloo operations across ranks, between which the PyTorch profiler records no links. */
export class ProcessGroups {
  private readonly parts: Part[] = [];
  private readonly transfers: Transfer[] = [];

  constructor(private readonly unsorted: UnsortedTrace) {}

  /** `named` is the operation in the name of the slice. */
  add(track: Track, start: number, end: number, named: string, values: Map<string, string>): void {
    // An all-to-all runs as a kernel of sends and receives.
    const name = values.get('Collective name') ?? named.replace('SendRecv', 'alltoall');
    const operation = operationNamed(name.replace(/_?(base|into_tensor|tensor)?_?(coalesced)?$/, ''));
    const size = elementBytes.find(([type]) => type.test(values.get('dtype') ?? ''))?.[1] ?? 4;
    const bytes = (key: string) => Math.max(0, size * Number(values.get(key))) || 0;
    const id = values.get('Process Group Name') ?? values.get('Process Group ID');
    const group = id && `Process group ${id} ${values.get('Process Group Ranks') ?? ''}`.trim();
    const peer = Number(values.get(name === 'send' ? 'Dst Rank' : 'Src Rank'));
    if ((name === 'send' || name === 'recv') && peer >= 0)
      this.transfers.push({ track, start, end, group, isSend: name === 'send', peer, bytes: bytes('In msg nelems') });
    if (operation === undefined) return;
    this.parts.push({
      track,
      start,
      end,
      operation,
      group,
      sent: bytes('In msg nelems'),
      received: bytes('Out msg nelems') || bytes('In msg nelems'),
    });
  }

  /** Once every track has its process and its shift. */
  finish(rankOf: Map<UnsortedProcess, number>): void {
    matchTransfers(this.unsorted, this.transfers, rankOf);
    const groups = new Map<string, Member[]>();
    this.parts.sort((one, other) => one.start - other.start);
    for (const own of groupBy(this.parts, ({ track }) => track.process)) {
      // Each group has a stream of its own, and the ranks create theirs in the same order.
      const streams = [...new Set(own.map(({ track }) => track))].sort((one, other) => one.order - other.order);
      const nameOf = ({ group, track }: Part) =>
        group ?? (track.kind === 'stream' ? `NCCL stream ${streams.indexOf(track)}` : 'Gloo');
      for (const parts of groupBy(own, nameOf)) {
        const name = nameOf(parts[0]);
        const member = { parts, next: 0, offset: parts[0].track.shift };
        if (!groups.get(name)?.push(member)) groups.set(name, [member]);
      }
    }
    for (const [name, members] of groups) if (members.length > 1) this.match(name, members);
  }

  /**
   * The parts of one collective overlap in time. Counting them would not do: the ranks' recordings may begin at
   * different steps, or lose events.
   */
  private match(name: string, members: Member[]): void {
    const { unsorted } = this;
    const [first] = members;
    for (const member of members) member.offset = offsetOf(member, first);
    const communicator = unsorted.addCommunicator(
      name,
      members.map(({ parts }) => parts[0].track),
    );
    const startOf = ({ parts, next, offset }: Member) => parts[next].start + offset;
    const endOf = ({ parts, next, offset }: Member) => parts[next].end + offset;
    while (members.every(({ parts, next }) => next < parts.length)) {
      const earliest = members.reduce((one, other) => (endOf(other) < endOf(one) ? other : one));
      const { operation } = earliest.parts[earliest.next];
      if (
        members.some((member) => startOf(member) > endOf(earliest) || member.parts[member.next].operation !== operation)
      ) {
        earliest.next++;
        continue;
      }
      const flags = first.parts[0].group ? 0 : Flag.inferred;
      if (flags) unsorted.defect('inferredCollective', name);
      for (const member of members) {
        const { track, start, sent, received } = member.parts[member.next++];
        unsorted.spool.add(track, start, Kind.bytesReceived, 0, 0, 0, 0, received);
        unsorted.spool.add(
          track,
          start,
          Kind.collective,
          0,
          communicator,
          NONE,
          collectiveBits(operation, flags),
          sent,
        );
      }
    }
  }
}
