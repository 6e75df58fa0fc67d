import type { Outline } from '../../index/manifest';
import { packRows } from '../../index/packed-rows';
import type { TileAddress } from './share-tile';

/** What a scene asks of a query: a tile of shares (see `shareTile`), or any other answer. */
export type Question =
  { kind: 'tile'; parameters: TileAddress & Record<string, unknown> } | { kind: 'answer'; parameters: unknown };

/** A query's answer as a scene takes it. */
export function answerToDraw({ plans }: Outline, { kind, parameters }: Question, answer: unknown): unknown {
  return kind === 'tile' ? packRows(answer as Uint8Array, plans[parameters.block].locationCount) : answer;
}
