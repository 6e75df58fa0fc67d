import { NONE, type RegionIndex } from './definitions';
import { GrowingTable, type Table } from './table';

/** A node of the call tree: a region together with all its callers. */
export type PathIndex = number;

/** Outside any region. */
export const ROOT: PathIndex = 0;

export const callTreeSchema = { parent: 'i32', region: 'i32', depth: 'i32' } as const;

/** A parent always comes before its children. The root has depth 0 and no region. */
export type CallTree = Table<typeof callTreeSchema>;

export class GrowingCallTree {
  readonly nodes = new GrowingTable(callTreeSchema);
  /** Open addressing on (parent, region). The root is nobody's child, so 0 marks a free slot. */
  private slots = new Int32Array(256);

  constructor() {
    this.addNode(NONE, NONE, 0);
  }

  child(parent: PathIndex, region: RegionIndex): PathIndex {
    const slot = this.slotOf(parent, region);
    return this.slots[slot] || this.insert(slot, parent, region);
  }

  /** Adds another tree's paths, and returns the index that each has here. */
  merge(other: CallTree): Int32Array {
    const merged = new Int32Array(other.length);
    for (let path = 1; path < other.length; path++)
      merged[path] = this.child(merged[other.parent[path]], other.region[path]);
    return merged;
  }

  private slotOf(parent: PathIndex, region: RegionIndex): number {
    const { slots } = this;
    const { rows } = this.nodes;
    const mask = slots.length - 1;
    const hash = Math.imul(parent, 0x9e3779b1) ^ Math.imul(region, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const path = slots[slot];
      if (path === 0 || (rows.parent[path] === parent && rows.region[path] === region)) return slot;
    }
  }

  private insert(slot: number, parent: PathIndex, region: RegionIndex): PathIndex {
    const added = this.addNode(parent, region, this.nodes.rows.depth[parent] + 1);
    this.slots[slot] = added;
    if (added * 4 > this.slots.length) {
      const { rows } = this.nodes;
      this.slots = new Int32Array(this.slots.length * 2);
      for (let path = 1; path <= added; path++) this.slots[this.slotOf(rows.parent[path], rows.region[path])] = path;
    }
    return added;
  }

  private addNode(parent: PathIndex, region: RegionIndex, depth: number): PathIndex {
    const path = this.nodes.add();
    const { rows } = this.nodes;
    rows.parent[path] = parent;
    rows.region[path] = region;
    rows.depth[path] = depth;
    return path;
  }
}

/** The regions of a path, outermost first. */
export function regionsOfPath(tree: CallTree, path: PathIndex): RegionIndex[] {
  const regions: RegionIndex[] = [];
  for (let node = path; node > ROOT; node = tree.parent[node]) regions.push(tree.region[node]);
  return regions.reverse();
}
