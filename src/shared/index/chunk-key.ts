export type ChunkKey =
  /** For `new Block`. */
  | { kind: 'directory'; block: number }
  /** For `splitEventTile`. */
  | { kind: 'events'; block: number; tile: number }
  /** The words of `summaryTileWidth` cells for each location of the block, at any level from 0, packed. */
  | { kind: 'summary'; block: number; level: number; x: number };
