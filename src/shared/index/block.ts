import { firstAbove, firstAtLeast } from '../sorted';
import { callTreeSchema, type GrowingCallTree } from '../trace/call-tree';
import type { LocationIndex } from '../trace/definitions';
import type { Steps } from '../trace/steps';
import { type PageKind, type Pages, pageSchema, slotOf } from './directory';
import type { BlockPlan } from './manifest';
import { decodeSteps } from './step-codec';
import { decodeTable } from './table-codec';
import { VarintReader } from './varint';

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

  /** Adds the block's paths to `tree`, which all blocks of a trace share. */
  constructor(
    readonly plan: BlockPlan,
    directory: Uint8Array,
    readonly tree: GrowingCallTree,
  ) {
    const input = new VarintReader(directory);
    this.paths = tree.merge(decodeTable(callTreeSchema, input));
    this.pages = decodeTable(pageSchema, input);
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

  decodeSteps(page: number, bytes: Uint8Array, into: Steps): Steps {
    return decodeSteps(
      bytes,
      this.pages.start[page],
      this.pages.path[page],
      this.paths,
      this.tree.nodes.rows.parent,
      into,
    );
  }
}
