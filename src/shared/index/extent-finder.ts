import { type GrowingCallTree, ROOT } from '../trace/call-tree';
import type { Region, Ticks, TimeRange } from '../trace/definitions';
import type { Rows, TableName } from '../trace/tables';
import type { BlockExtent } from './manifest';

const finiteOrNull = (time: Ticks) => (Number.isFinite(time) ? time : null);

/** Finds when a block's events begin and end, and where MPI_Init and MPI_Finalize lie in them. */
export class ExtentFinder {
  private from: Ticks = Infinity;
  private to: Ticks = -Infinity;
  private initEnd: Ticks = -Infinity;
  private finalizeStart: Ticks = -Infinity;

  constructor(
    private readonly regions: Region[],
    private readonly tree: GrowingCallTree,
  ) {}

  get extent(): BlockExtent {
    const { from, to } = this;
    return {
      range: from <= to ? { from, to } : null,
      initEnd: finiteOrNull(this.initEnd),
      finalizeStart: finiteOrNull(this.finalizeStart),
    };
  }

  addLocation({ from, to }: TimeRange): void {
    this.from = Math.min(this.from, from);
    this.to = Math.max(this.to, to);
  }

  addRows<Name extends TableName>(name: Name, rows: Rows<Name>): void {
    if (name !== 'calls') return;
    const { length, path, enter, leave } = rows as Rows<'calls'>;
    const { region } = this.tree.nodes.rows;
    for (let call = 0; call < length; call++) {
      if (path[call] === ROOT) continue;
      const { role } = this.regions[region[path[call]]];
      if (role === 'init') this.initEnd = Math.max(this.initEnd, leave[call]);
      if (role === 'finalize') this.finalizeStart = Math.max(this.finalizeStart, enter[call]);
    }
  }
}
