import { NONE, type Rank } from '../../trace/definitions';
import type { EventSink } from '../../trace/event-sink';
import { RequestKind } from '../../trace/tables';
import { flowOfOperation, hasBlocks } from '../collectives';
import type { Follower } from '../core/program';
import type { Observer, Pending } from './observer';
import { TICKS_PER_SECOND } from './world';

/** Gives a sink the events of a rank, at the times of the finished run. */
export class EventWriter implements Observer {
  constructor(
    private readonly rank: Rank,
    private readonly follower: Follower,
    private readonly sink: EventSink,
    /** By signal. */
    private readonly messageBytes: Float64Array,
  ) {}

  enter(region: number): void {
    this.event().enter(region);
  }

  leave(): void {
    this.event().leave();
  }

  begin({ kind, request, group, peer, tag, bytes }: Pending): void {
    if (kind === RequestKind.send) this.event().operations.send(peer, group.index, tag, bytes, request);
    else if (request === NONE) return;
    else if (kind === RequestKind.receive) this.event().operations.postReceive(request);
    else this.event().operations.postCollective(request);
  }

  block(): void {}

  complete({ kind, request, signal, group, peer, tag, bytes }: Pending): void {
    if (kind === RequestKind.receive) {
      this.event().operations.receive(peer, group.index, tag, request, 0, this.messageBytes[signal]);
    } else if (kind === RequestKind.collective) {
      const flow = flowOfOperation[tag];
      const whole = hasBlocks[tag] ? bytes * group.members.length : bytes;
      const isRoot = peer === this.rank;
      const sent = flow === 'toRoot' ? bytes : flow === 'fromRoot' && !isRoot ? 0 : whole;
      const received = flow === 'fromRoot' ? bytes : flow === 'toRoot' && !isRoot ? 0 : whole;
      this.event().operations.collective(tag, group.index, peer, sent, received, request);
    } else if (request !== NONE) this.event().operations.completeSend(request);
  }

  private event(): EventSink {
    this.sink.events++;
    return this.sink.at(Math.round(this.follower.now * TICKS_PER_SECOND));
  }
}
