import { NONE, type RegionIndex } from '../../trace/definitions';
import { Flows } from '../sorting/flows';
import { Kind } from '../sorting/records';
import { filterRecords } from '../sorting/rewrite';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

/** A line from one thread to another. */
export interface Message {
  sender: Track;
  sent: number;
  receiver: Track;
  arrived: number;
  posted: number;
  tag: number;
  bytes: number;
}

/** As in "CUDA-D1.S2-host", where both numbers count from 1. */
const STREAM_NAME = /^(?:CUDA|HIP)-D(\d+)\.S(\d+)/;

/** Extrae writes each stream of a device as one more thread of its task. */
export class Streams {
  private readonly runningKernels = new Set<Track>();
  private readonly launching = new Set<Track>();
  private readonly messages: Message[] = [];

  constructor(private readonly unsorted: UnsortedTrace) {}

  addCall(track: Track, region: RegionIndex): void {
    const { role } = this.unsorted.definitions.regions[region];
    if (role === 'launch') this.launching.add(track);
    else if (this.isKernel(region)) this.runningKernels.add(track);
  }

  /** One within a task. */
  addInnerMessage(message: Message): void {
    this.messages.push(message);
  }

  /** `tie` is that of what happens inside a call. */
  finish(tie: number, addMessage: (message: Message) => void): void {
    const { unsorted } = this;
    const starts = new Map<Track, Set<number>>();
    for (const track of unsorted.tracks) {
      const [, device, stream] = STREAM_NAME.exec(track.name) ?? [];
      const runsKernels = this.runningKernels.has(track);
      if (device || (runsKernels && track.order > 0 && !this.launching.has(track))) {
        track.kind = 'stream';
        if (device) track.name = `GPU ${Math.max(0, Number(device) - 1)}, stream ${stream}`;
        starts.set(track, this.keepActivities(track));
      } else if (runsKernels && this.launching.has(track)) this.dropKernels(track);
    }
    // Lines between a host and its streams are no messages. Those that lead to the start of an activity are its launch.
    const flows = new Flows(unsorted);
    for (const message of this.messages) {
      const { sender, sent, receiver, arrived } = message;
      if (sender.kind !== 'stream' && receiver.kind !== 'stream') addMessage(message);
      else if (sender.kind !== 'stream' && starts.get(receiver)?.has(arrived))
        flows.joinSlices(sender, sent, receiver, arrived, tie);
    }
  }

  private isKernel(region: RegionIndex): boolean {
    const { paradigm, role } = this.unsorted.definitions.regions[region];
    return role === 'kernel' || paradigm === 'ccl';
  }

  /** A stream's states, and its part in calls that synchronise, would count as kernels. Gives the starts of the rest. */
  private keepActivities(stream: Track): Set<number> {
    const starts = new Set<number>();
    this.keepCalls(stream, false, (region, time) => {
      const isActivity = this.isKernel(region) || this.unsorted.definitions.regions[region].role === 'transfer';
      if (isActivity) starts.add(time);
      return isActivity;
    });
    return starts;
  }

  /** Some versions name the kernel on the thread that launches it, too. */
  private dropKernels(thread: Track): void {
    this.keepCalls(thread, true, (region) => !this.isKernel(region));
  }

  /** A leave goes with the enter of its type that was the last before it. */
  private keepCalls(track: Track, keepsStates: boolean, keeps: (region: RegionIndex, time: number) => boolean): void {
    const dropped = new Map<number, number>();
    filterRecords(this.unsorted, track, (records, row) => {
      const kind = records.kind(row);
      const type = kind === Kind.enter || kind === Kind.leave ? records.b(row) : NONE;
      if (type === NONE) return keepsStates || kind !== Kind.state;
      const open = dropped.get(type) ?? 0;
      const isKept = kind === Kind.enter ? keeps(records.a(row), records.time(row)) : open === 0;
      if (!isKept) dropped.set(type, open + (kind === Kind.enter ? 1 : -1));
      return isKept;
    });
  }
}
