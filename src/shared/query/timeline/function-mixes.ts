import { defineQuery } from '../../analysis/layer';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import { correctedTime, rawTime } from '../../trace/clock-map';
import { type LocationIndex, NONE, type RegionIndex, type Ticks, type TimeRange } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import { GrowingTable, type Table } from '../../trace/table';
import { familyOf, groupOf } from '../../view/families';

/** The time of one function in one part of a row. The rows of a part follow each other. */
const mixSchema = { from: 'f64', to: 'f64', region: 'i32', ticks: 'f64' } as const;
export type FunctionMix = Table<typeof mixSchema>;

export interface MixQuestion {
  locations: LocationIndex[];
  range: TimeRange;
  /** Parts are at least this long, and end where the index's statistics do, so that hardly any steps are read. */
  grain: Ticks;
  /** All other functions are summed by their family of colours, under one of them. */
  named: RegionIndex[];
}

/** A summary names only the main function of a cell. These exact totals tell how much of the time the others take. */
export const functionMixes = defineQuery({
  needs: {},
  run({ trace }, { locations, range, grain, named }: MixQuestion): Record<LocationIndex, FunctionMix> {
    const { callTree: tree, definitions, clock } = trace;
    const raw = trace.withClock(null);
    const isNamed = new Set(named);
    const kinds = definitions.regions.map((region, index) =>
      isNamed.has(index) ? index : `${groupOf(region)} ${familyOf(region).others} ${isRuntime(region)}`,
    );
    const slots = new Map([...new Set(kinds)].map((kind, slot) => [kind, slot]));
    const slotOfRegion = Int32Array.from(kinds, (kind) => slots.get(kind) ?? 0);
    const [sums, members] = [new Float64Array(slots.size), new Int32Array(slots.size).fill(NONE)];
    const add = (path: number, ticks: Ticks) => {
      if (path === 0 || ticks === 0) return;
      const slot = slotOfRegion[tree.region[path]];
      sums[slot] += ticks;
      if (members[slot] === NONE) members[slot] = tree.region[path];
    };

    function mixOf(location: LocationIndex): FunctionMix {
      const mix = new GrowingTable(mixSchema);
      const { start, end } = trace.blockOf(location).pages;
      const [from, to] = [rawTime(clock, location, range.from), rawTime(clock, location, range.to)];
      const runs = raw.pagesOf(location, 'statistics', from, to);
      for (let run = runs.first, partStart = from; run < runs.end; run++) {
        const partEnd = Math.min(to, end[run]);
        if (start[run] >= from && end[run] <= to) {
          const { length, path, exclusive } = raw.readStatistics(location, run);
          for (let row = 0; row < length; row++) add(path[row], exclusive[row]);
        } else {
          const totals = emptyTotals(tree);
          addPathTotals(raw, location, { from: Math.max(from, start[run]), to: partEnd }, totals);
          for (let path = 1; path < tree.length; path++) add(path, totals.exclusive[path]);
        }
        if (partEnd - partStart < grain && run < runs.end - 1) continue;
        const edges = [partStart, partEnd].map((time) => correctedTime(clock, location, time));
        for (const [slot, ticks] of sums.entries()) {
          if (ticks === 0) continue;
          const [row, { rows }] = [mix.add(), mix];
          [rows.from[row], rows.to[row], rows.region[row], rows.ticks[row]] = [...edges, members[slot], ticks];
        }
        sums.fill(0);
        partStart = partEnd;
      }
      return mix.finish();
    }
    return Object.fromEntries(locations.map((location) => [location, mixOf(location)]));
  },
});
