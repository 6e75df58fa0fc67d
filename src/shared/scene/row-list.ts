import { type Definitions, type LocationIndex, NONE, type Rank } from '../trace/definitions';
import type { View } from '../view/view';

function ranksInOrder({ processes }: Definitions, { order, ranks, pinned }: View): Rank[] {
  const all = processes.map((_, rank) => rank);
  if (order.by === 'node') all.sort((a, b) => processes[a].node - processes[b].node);
  const shown = ranks && new Set([...pinned, ...ranks]);
  return [...new Set([...pinned, ...(order.by === 'list' ? order.ranks : []), ...all])].filter(
    (rank) => rank in processes && (!shown || shown.has(rank)),
  );
}

/** Which location each row shows. Pinned rows come first. */
export class RowList {
  readonly locations: Int32Array;
  /** By location: its row, or NONE. */
  readonly rowOf: Int32Array;
  /** By row: how many ranks come before it if it is its rank's first, or else NONE. */
  readonly places: Int32Array;
  readonly pinned: number = 0;
  readonly rankCount: number = 0;

  constructor(definitions: Definitions, view: View) {
    const rows: LocationIndex[] = [];
    const pinned = new Set(view.pinned);
    this.rowOf = new Int32Array(definitions.locations.length).fill(NONE);
    this.places = this.rowOf.slice();
    for (const [place, rank] of ranksInOrder(definitions, view).entries()) {
      this.places[rows.length] = place;
      this.rankCount++;
      const { firstLocation, locationCount } = definitions.processes[rank];
      for (let location = firstLocation; location < firstLocation + locationCount; location++) {
        const isEmpty = definitions.locations[location].kind === 'counters' && view.colourBy.by !== 'counter';
        if (!isEmpty) this.rowOf[location] = rows.push(location) - 1;
      }
      if (pinned.has(rank)) this.pinned = rows.length;
    }
    this.locations = Int32Array.from(rows);
  }
}
