import type { AnalysisOptions } from '../../shared/analysis/options';
import type { QueryName, QueryParameters, QueryResult } from '../../shared/query/registry/queries';
import type { TraceEvent, TraceIdentity } from '../../shared/rpc/protocol';
import type { Host } from '../host/host';
import { despiteResets } from '../host/resets';

/** A trace in the engine. When the engine restarts, it is opened again and what was under way is asked again. */
export class EngineTrace {
  readonly handle = crypto.randomUUID();
  private opening: Promise<TraceIdentity>;
  private readonly unsubscribe: (() => void)[];

  constructor(
    private readonly host: Host,
    private readonly path: string,
    private readonly listener: { onOpened(identity: TraceIdentity): void; onEvent(event: TraceEvent): void },
  ) {
    this.unsubscribe = [
      host.onTraceEvent((handle, event) => handle === this.handle && listener.onEvent(event)),
      host.onEngineReset(() => {
        this.opening = this.open();
      }),
    ];
    this.opening = this.open();
  }

  query<Name extends QueryName>(
    name: Name,
    parameters: QueryParameters<Name>,
    options: AnalysisOptions,
    signal?: AbortSignal,
  ): Promise<QueryResult<Name>> {
    return despiteResets(this.host, async () => {
      await this.opening;
      signal?.throwIfAborted();
      const ticket = crypto.randomUUID();
      // If the engine is gone, so is the query.
      const cancel = () => this.host.engine.cancel(ticket).catch(() => {});
      signal?.addEventListener('abort', cancel);
      try {
        return await this.host.engine.query(this.handle, name, parameters, options, ticket);
      } finally {
        signal?.removeEventListener('abort', cancel);
      }
    });
  }

  close(): void {
    for (const stop of this.unsubscribe) stop();
    this.host.engine.close(this.handle).catch(() => {});
  }

  private open(): Promise<TraceIdentity> {
    const opening = this.host.engine.open(this.handle, this.path);
    opening.then(this.listener.onOpened, ({ message }: Error) => {
      if (opening === this.opening) this.listener.onEvent({ type: 'failed', message });
    });
    return opening;
  }
}
