import { InputError } from '../../shared/base/input-error';
import type { Manifest } from '../../shared/index/manifest';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { IndexRequest } from './indexing';

/** Where a trace's index comes from: a folder that `idlewave index` wrote, a source, or a part of another trace. */
export type Origin = { identity: TraceIdentity; isSmall: boolean } & (
  | { indexFolder: string }
  | { indexFolder: null; build(request: IndexRequest): Promise<Manifest>; isUnchanged(): boolean }
);

export function builderOf(origin: Origin): (request: IndexRequest) => Promise<Manifest> {
  if (origin.indexFolder === null) return origin.build;
  throw new InputError(`${origin.indexFolder} is an index already; copy the folder instead.`);
}
