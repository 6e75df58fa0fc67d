import type { Definitions, Rank } from '../../trace/definitions';
import { NONE } from '../../trace/definitions';
import { hopsFrom } from './front';
import { arePartners, type Partners, partnersOf } from './partners-layer';

/** The ranks on a plane of cells, so that partners lie close together. */
export interface Layout {
  /** A grid that the program declared or that its messages form, a line, or else a column for each hop. */
  kind: 'declared grid' | 'grid' | 'line' | 'hops';
  /** Of a grid, slowest coordinate first. */
  sizes: number[];
  columns: number;
  /** Row after row. NONE where there is no rank. */
  cells: Int32Array;
}

export function layOut({ grids, processes }: Definitions, partners: Partners, origin: Rank): Layout {
  const declared = grids.find(({ sizes, coordinatesByRank }) => sizes.length > 1 && coordinatesByRank[origin]);
  if (declared) return gridLayout('declared grid', declared.sizes, declared.coordinatesByRank);
  if (partners.isLine) {
    const columns = Math.min(processes.length, Math.max(16, 2 ** Math.ceil(Math.log2(4 * processes.length) / 2)));
    return placed(
      'line',
      [],
      processes.map((_, rank) => [rank % columns, Math.floor(rank / columns)]),
    );
  }
  const strides = gridStrides(partners, processes.length);
  if (strides.length > 1) {
    const sizes = strides.map((stride, axis) => (strides[axis - 1] ?? processes.length) / stride);
    const coordinates = processes.map((_, rank) =>
      strides.map((stride, axis) => Math.floor(rank / stride) % sizes[axis]),
    );
    return gridLayout('grid', sizes, coordinates);
  }
  return hopLayout(hopsFrom(partners, origin), processes.length);
}

type Place = [column: number, row: number] | null;

function placed(kind: Layout['kind'], sizes: number[], places: Place[]): Layout {
  const [columns, rows] = [0, 1].map(
    (axis) => places.reduce((most, place) => Math.max(most, place?.[axis] ?? 0), 0) + 1,
  );
  const cells = new Int32Array(columns * rows).fill(NONE);
  for (const [rank, place] of places.entries()) if (place) cells[place[1] * columns + place[0]] = rank;
  return { kind, sizes, columns, cells };
}

/** The last two coordinates span a plane. Further ones choose among planes, which lie apart in rows. */
function gridLayout(kind: Layout['kind'], sizes: number[], coordinatesByRank: (number[] | null)[]): Layout {
  const [height, width] = sizes.slice(-2);
  const planes = sizes.slice(0, -2).reduce((a, b) => a * b, 1);
  const perRow = Math.min(planes, Math.ceil(Math.sqrt((4 * planes * height) / width)));
  const places = coordinatesByRank.map((coordinates): Place => {
    if (!coordinates) return null;
    const plane = coordinates.slice(0, -2).reduce((index, coordinate, axis) => index * sizes[axis] + coordinate, 0);
    const [row, column] = coordinates.slice(-2);
    return [(plane % perRow) * (width + 1) + column, Math.floor(plane / perRow) * (height + 1) + row];
  });
  return placed(kind, sizes, places);
}

/** Hops with many ranks take several columns. */
function hopLayout(hops: Map<Rank, number>, ranks: number): Layout {
  const height = Math.ceil(Math.sqrt(hops.size / 2));
  const places = new Array<Place>(ranks).fill(null);
  let [column, row, current] = [0, 0, 0];
  for (const [rank, hop] of hops) {
    if (hop !== current) [column, row, current] = [column + 2, 0, hop];
    else if (row === height) [column, row] = [column + 1, 0];
    places[rank] = [column, row++];
  }
  return placed('hops', [], places);
}

/** The rank distances of a row-major grid's axes, longest first: each is where steps along the last axis break off. */
function gridStrides(partners: Partners, ranks: number): number[] {
  const counts = new Map<number, number>();
  for (let rank = 0; rank < ranks; rank++)
    for (const partner of partnersOf(partners, rank))
      if (partner > rank) counts.set(partner - rank, (counts.get(partner - rank) ?? 0) + 1);
  const common = [...counts.keys()]
    .filter((distance) => (counts.get(distance) ?? 0) >= ranks / 2)
    .sort((a, b) => a - b);
  if (common[0] !== 1) return [];
  const strides = [1];
  for (const stride of common.slice(1)) {
    const [inner] = strides;
    let breaksOff = stride % inner === 0 && ranks % stride === 0;
    for (let rank = stride; breaksOff && rank < ranks; rank += stride)
      breaksOff = !arePartners(partners, rank - inner, rank);
    if (breaksOff) strides.unshift(stride);
  }
  return strides;
}
