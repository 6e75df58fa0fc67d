export interface SummaryAddress {
  block: number;
  level: number;
  x: number;
}

export type ChunkKey =
  /** For `new Block`. */
  | { kind: 'directory'; block: number }
  /** For `splitEventTile`. */
  | { kind: 'events'; block: number; tile: number }
  /** The words of `summaryTileWidth` cells for each location of the block, at any level from 0, packed. */
  | ({ kind: 'summary' } & SummaryAddress)
  /** The same from the block's skim, for as long as it is not indexed. It may be coarser, so it is never stored. */
  | ({ kind: 'skim' } & SummaryAddress);
