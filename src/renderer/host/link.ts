import { createPeer, type Peer, remoteService } from '../../shared/rpc/peer';
import type { Handle, TraceEvent, ViewerService } from '../../shared/rpc/protocol';
import type { ServerServices } from '../../shared/rpc/services';
import type { Connection } from './host';
import { Listeners } from './listeners';

type Send = (message: Uint8Array<ArrayBuffer>) => void;

/** The way to the engine. It outlives the connections, which a transport hands it one after the other. */
export class Link {
  private readonly traceEvents = new Listeners<[Handle, TraceEvent]>();
  private readonly resets = new Listeners<[]>();
  private readonly connectionChanges = new Listeners<[Connection]>();
  private readonly openHandles = new Set<Handle>();
  private peer: Peer | null = null;

  /** The part of a host that is the same for every transport. */
  readonly common = {
    engine: this.service('engine'),
    cache: this.service('cache'),
    series: this.service('series'),
    userData: this.service('userData'),
    onTraceEvent: this.traceEvents.add,
    onEngineReset: this.resets.add,
    onConnectionChange: this.connectionChanges.add,
  };

  service<Name extends keyof ServerServices>(name: Name): ServerServices[Name] {
    return remoteService((method, parameters) => {
      if (name === 'engine' && method === 'open') this.openHandles.add(parameters[0] as Handle);
      if (name === 'engine' && method === 'close') this.openHandles.delete(parameters[0] as Handle);
      return this.peer?.call(name, method, parameters);
    });
  }

  /** With a `failure`, the open traces fail with that message and are not opened again. */
  connect(send: Send, failure?: string): void {
    const previous = this.peer;
    const handles = [...this.openHandles];
    const viewer: ViewerService = { onTraceEvent: this.traceEvents.emit };
    this.peer = createPeer({ viewer }, send);
    if (!previous) return;
    this.openHandles.clear();
    this.connectionChanges.emit('connected');
    if (failure) for (const handle of handles) this.traceEvents.emit(handle, { type: 'failed', message: failure });
    else this.resets.emit();
    previous.close(new Error(failure ?? 'The connection to the engine was interrupted.'));
  }

  receive(message: Uint8Array): void {
    this.peer?.receive(message);
  }

  disconnect(connection: Exclude<Connection, 'connected'> = 'lost'): void {
    this.connectionChanges.emit(connection);
  }
}
