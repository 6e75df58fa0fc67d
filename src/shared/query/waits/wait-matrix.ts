import { defineQuery } from '../../analysis/layer';
import { placementOf } from '../../analysis/waits/placement';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { InputError } from '../../base/input-error';
import { EVERYTHING } from '../../index/path-totals';
import { parseRanks } from '../../text/parse';
import type { Definitions } from '../../trace/definitions';
import { rankNumber, rankNumbers, ranksNumbered } from '../../trace/rank-numbers';
import { locationsIn, type Scope } from '../../trace/scope';

/** `lists` is the user's own grouping, such as "0-3 | 4-7". */
export type Grouping = { by: 'rank' | 'node' | 'machine' } | { by: 'lists'; lists: string };

export interface WaitMatrix {
  labels: string[];
  /** A row for each group that waited, and a column for each that it waited for. */
  seconds: Float64Array;
  /** Split by the groups as asked for, even where cells hold several. */
  within: number;
  between: number;
}

/** Beyond this, neighbouring groups share a cell. */
const MOST_CELLS = 256;

function groupsOf(definitions: Definitions, grouping: Grouping): { names: string[]; groupOfRank: number[] } {
  const ranks = [...definitions.processes.keys()];
  if (grouping.by === 'rank') return { names: rankNumbers(definitions).map(String), groupOfRank: ranks };
  if (grouping.by === 'lists') {
    const names = grouping.lists
      .normalize('NFKC')
      .split('|')
      .map((list) => list.trim())
      .filter(Boolean);
    const groupOfRank = ranks.map(() => names.length);
    for (const [group, list] of names.entries()) {
      for (const rank of ranksNumbered(definitions, parseRanks(list))) {
        if (groupOfRank[rank] !== names.length)
          throw new InputError(`Rank ${rankNumber(definitions, rank)} is in two groups. Give each rank once.`);
        groupOfRank[rank] = group;
      }
    }
    return { names: groupOfRank.includes(names.length) ? [...names, 'others'] : names, groupOfRank };
  }
  const placement = placementOf(definitions);
  if (!placement) throw new InputError('The trace does not say where its ranks ran. Give your own groups of ranks.');
  const places = grouping.by === 'node' ? placement.nodes : placement.machines;
  const groups = new Map([...new Set(places)].map((place, group) => [place, group]));
  return {
    names: [...groups.keys()].map((place) => definitions.system[place]?.name ?? 'unnamed'),
    groupOfRank: places.map((place) => groups.get(place) ?? 0),
  };
}

/** Who waited for whom. In a collective, that is the member that came last. */
export const waitMatrix = defineQuery({
  needs: { waits: waitsLayer },
  run({ trace, waits }, choice: Scope & Grouping): WaitMatrix {
    const { from, to } = choice.range ?? EVERYTHING;
    const { names, groupOfRank } = groupsOf(trace.definitions, choice);
    const groupOf = trace.definitions.locations.map(({ rank }) => groupOfRank[rank]);
    const perCell = Math.ceil(names.length / MOST_CELLS);
    const labels = Array.from({ length: Math.ceil(names.length / perCell) }, (_, cell) => {
      const own = names.slice(cell * perCell, (cell + 1) * perCell);
      return own.length > 1 ? `${own[0]}–${own.at(-1)}` : own[0];
    });
    const matrix = { labels, seconds: new Float64Array(labels.length ** 2), within: 0, between: 0 };
    for (const location of locationsIn(trace.definitions, choice)) {
      const row = Math.floor(groupOf[location] / perCell) * labels.length;
      const end = waits.first[location + 1];
      for (
        let wait = waits.end.firstAbove(from, waits.first[location], end);
        wait < end && waits.start.get(wait) < to;
        wait++
      ) {
        const seconds = trace.seconds(Math.min(waits.end.get(wait), to) - Math.max(waits.start.get(wait), from));
        const cause = groupOf[waits.causeLocation.get(wait)];
        matrix.seconds[row + Math.floor(cause / perCell)] += seconds;
        if (cause === groupOf[location]) matrix.within += seconds;
        else matrix.between += seconds;
      }
    }
    return matrix;
  },
});
