import type { Builder } from './builder';
import type { LocationIndex, Rank } from './definitions';
import type { Operations } from './operations';

export type OperationSink = Pick<
  Operations,
  'send' | 'completeSend' | 'postReceive' | 'postCollective' | 'collective' | 'cancel'
> & {
  /** An index takes a message's size from its send, but a file wants it here too. */
  receive(peer: Rank, communicator: number, tag: number, request?: number, flags?: number, bytes?: number): void;
};

/** What takes one location's events in time order: the builder of an index, or the writer of a file. */
export interface EventSink extends Pick<Builder, 'enter' | 'leave' | 'switchTask' | 'record' | 'sample' | 'attribute'> {
  readonly operations: OperationSink;
  events: number;
  at(time: number): EventSink;
}

/** Gives a sink one location's events. It serves as a `LocationReader` too. */
export type EventSource = (location: LocationIndex, sink: EventSink) => void;
