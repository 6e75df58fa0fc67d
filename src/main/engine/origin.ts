import { InputError } from '../../shared/base/input-error';
import type { Manifest } from '../../shared/index/manifest';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { IndexRequest } from './indexing';

/** Where a trace's index comes from: a folder that `idlewave index` wrote, a source, or a part of another trace. */
export type Origin = { identity: TraceIdentity; isSmall: boolean; isUnchanged(): boolean } & (
  | { indexFolder: string }
  | { indexFolder: null; build(request: IndexRequest): Promise<Manifest> }
);

/** What is read of files that change meanwhile may be a mixture of two runs. */
export function checkUnchanged(origin: Origin): void {
  if (!origin.isUnchanged())
    throw new InputError(
      `${origin.identity.path} has changed or has been removed since it was opened; wait until nothing writes to it, then open it again.`,
    );
}

/** A change of the files also explains any failure to read them. */
export function builderOf(origin: Origin): (request: IndexRequest) => Promise<Manifest> {
  if (origin.indexFolder === null) return (request) => origin.build(request).finally(() => checkUnchanged(origin));
  throw new InputError(`${origin.indexFolder} is an index already; copy the folder instead.`);
}
