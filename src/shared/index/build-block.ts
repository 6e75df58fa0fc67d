import { Builder, type LocationReader, type PageSink } from '../trace/builder';
import type { GrowingCallTree } from '../trace/call-tree';
import type { Definitions, TimeRange } from '../trace/definitions';
import type { BlockInfo, BlockPlan } from './manifest';

/** Takes the pages of a block's locations, one location after another. */
export interface BlockSink extends PageSink {
  /** It holds the paths of a page by the time that the page comes. */
  readonly tree: GrowingCallTree;
  /** From the location's first event to its last. Without events, `from` is after `to`. */
  endLocation(range: TimeRange): void;
}

export type Tally = Pick<BlockInfo, 'events' | 'defects'>;

export function buildBlock(definitions: Definitions, plan: BlockPlan, read: LocationReader, sink: BlockSink): Tally {
  const builder = new Builder(definitions, sink.tree, sink);
  for (let member = 0; member < plan.locationCount; member++) {
    builder.build(plan.firstLocation + member, read);
    sink.endLocation({ from: builder.start, to: builder.now });
  }
  return { events: builder.events, defects: builder.defects };
}
