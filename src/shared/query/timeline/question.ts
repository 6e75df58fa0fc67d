import type { AnalysisOptions } from '../../analysis/options';
import type { Outline } from '../../index/manifest';
import { packRows } from '../../index/packed-rows';
import type { TileAddress } from './share-tile';

/**
 * What a scene asks of a query: a tile of shares (see `shareTile`), or any other answer. With a `reference` it asks a
 * task, about that open trace and its own.
 */
export type Question = (
  | { kind: 'tile'; parameters: TileAddress & Record<string, unknown> }
  | { kind: 'answer'; parameters: unknown }
) & { reference?: { handle: string; options: AnalysisOptions } };

/** A query's answer as a scene takes it. */
export function answerToDraw({ plans }: Outline, { kind, parameters }: Question, answer: unknown): unknown {
  return kind === 'tile' ? packRows(answer as Uint8Array, plans[parameters.block].locationCount) : answer;
}
