import type { Rank } from '../../trace/definitions';
import type { Signal } from '../core/program';
import type { Group } from './world';

/** A begun operation. Records are reused once they are complete. */
export interface Pending {
  kind: number;
  isOpen: boolean;
  /** NONE for a blocking call. */
  request: number;
  signal: Signal;
  /** Whether completing it waits for the signal. */
  waits: boolean;
  group: Group;
  /** In the whole run. The root of a collective, or NONE. */
  peer: Rank;
  /** The operation of a collective. */
  tag: number;
  bytes: number;
}

/** Is told what a rank does, in the second pass. */
export interface Observer {
  enter(region: number): void;
  leave(): void;
  begin(operation: Pending): void;
  /** Just before the rank waits. */
  block(operation: Pending): void;
  complete(operation: Pending): void;
}
