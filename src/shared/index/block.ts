import { firstAbove, firstAtLeast } from '../base/sorted';
import { callTreeSchema, type GrowingCallTree } from '../trace/call-tree';
import type { LocationIndex } from '../trace/definitions';
import { type Steps, stepSchema } from '../trace/steps';
import { type PageKind, type Pages, pageSchema, slotOf } from './directory';
import type { BlockPlan } from './manifest';
import { TableReader } from './table-codec';

/** Rows `first` to `end - 1` of a block's `pages`. */
export interface PageSpan {
  first: number;
  end: number;
}

/** A block's directory: it finds and decodes pages, wherever their bytes come from. All its times are raw. */
export class Block {
  readonly pages: Pages;
  /** From the block's own paths to those of `tree`. */
  readonly paths: Int32Array;
  /** The ranks of most programs meet their paths in the same order. */
  private readonly keepsPaths: boolean;

  /** Adds the block's paths to `tree`, which all blocks of a trace share. */
  constructor(
    readonly plan: BlockPlan,
    directory: Uint8Array,
    readonly tree: GrowingCallTree,
  ) {
    const input = new TableReader(directory);
    this.paths = tree.merge(input.read(callTreeSchema));
    this.keepsPaths = this.paths.every((merged, path) => merged === path);
    this.pages = input.read(pageSchema);
  }

  /** A location's pages of one kind that touch [from, to]. */
  pagesOf(location: LocationIndex, kind: PageKind, from = -Infinity, to = Infinity): PageSpan {
    const { slot, start, end } = this.pages;
    const wanted = slotOf(location - this.plan.firstLocation, kind);
    const low = firstAtLeast(slot, wanted);
    const high = firstAbove(slot, wanted, low);
    const first = firstAtLeast(end, from, low, high);
    return { first, end: firstAbove(start, to, first, high) };
  }

  decodeSteps(bytes: Uint8Array, into: Steps): Steps {
    into.length = new TableReader(bytes).readInto(stepSchema, into, 0);
    this.mergePaths(into.path, 0, into.length);
    return into;
  }

  /** Turns stored paths into those of `tree`, in place. */
  mergePaths(path: Int32Array, from: number, to: number): void {
    const { paths } = this;
    if (!this.keepsPaths) for (let row = from; row < to; row++) path[row] = paths[path[row]];
  }
}
