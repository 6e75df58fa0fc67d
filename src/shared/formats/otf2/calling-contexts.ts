import type { Builder } from '../../trace/builder';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { checkLimit } from '../../trace/limits';
import { Mapping } from './local-definitions';
import type { LocationIds } from './location-ids';

/** Traces with sampling or unwinding name a whole stack in each event. This turns them into enters and leaves. */
export class CallingContexts {
  private readonly open: RegionIndex[] = [];

  constructor(
    private readonly ids: LocationIds,
    private readonly builder: Builder,
  ) {}

  /** The innermost `unwindDistance - 1` frames are new calls, even of the functions that were open before. */
  moveTo(localId: number, unwindDistance: number): void {
    const stack = this.stackOf(localId);
    const stayed = stack.length - Math.max(0, unwindDistance - 1);
    let kept = 0;
    while (kept < stayed && stack[kept] === this.open[kept]) kept++;
    this.leaveTo(kept);
    for (const region of stack.slice(kept)) {
      this.builder.enter(region);
      this.open.push(region);
    }
  }

  leave(localId: number): void {
    this.moveTo(localId, 0);
    this.leaveTo(Math.max(0, this.open.length - 1));
  }

  /** No event ends a sampled frame, so those still open at the end are not unfinished. */
  leaveTo(depth: number): void {
    for (; this.open.length > depth; this.open.pop()) this.builder.leave();
  }

  private stackOf(localId: number): RegionIndex[] {
    const { plan } = this.ids;
    const stack: RegionIndex[] = [];
    for (
      let context = this.ids.find(plan.contexts, Mapping.context, localId);
      context;
      context = context.parent === NONE ? undefined : plan.contexts.get(context.parent)
    ) {
      checkLimit('nested calls', stack.push(plan.regions.get(context.region) ?? plan.undefinedRegion));
    }
    return stack.reverse();
  }
}
