import type { Menu } from '../../shared/rpc/desktop-bridge';
import type { ViewerService } from '../../shared/rpc/protocol';
import type { Services, TraceList } from '../../shared/rpc/services';

export type { Menu, MenuItem } from '../../shared/rpc/desktop-bridge';

/** A further connection to the engine, for a worker. It is of no use after a reset. */
export interface Channel {
  port: MessagePort;
  close(): void;
}

/** `expired` is a server that answers but no longer knows the page's token, as after a restart. */
export type Connection = 'connected' | 'lost' | 'expired';

/** All that differs between the desktop app and a browser. */
export interface Host extends Readonly<Services> {
  /** Each `on…` returns a function that unsubscribes. */
  onTraceEvent(listener: ViewerService['onTraceEvent']): () => void;
  /** The engine crashed or the server is out of reach. Calls wait until it is back. */
  onConnectionChange(listener: (connection: Connection) => void): () => void;
  /**
   * The engine was restarted or reconnected and has forgotten all handles, so open traces must be opened again.
   * Calls that were waiting are rejected right after this.
   */
  onEngineReset(listener: () => void): () => void;
  /** Traces named on a command line or handed over by the system, those of the start included. */
  onOpenRequest(listener: (paths: string[]) => void): () => void;
  openChannel(): Promise<Channel>;
  /** The bundled example. */
  readonly examplePath: string;
  /** Offers a file to the user: a save dialog, or a download. */
  saveFile(suggestedName: string, content: Blob): Promise<void>;
  /** The traces that the server was given, and those in its folders. Null on the desktop. */
  readonly listTraces: (() => Promise<TraceList>) | null;
  /** Null in a browser. */
  readonly desktop: {
    /** Null if the user cancelled. */
    pickTrace(kind: 'file' | 'folder'): Promise<string | null>;
    pathOfDroppedFile(file: File): string;
    /** No export will replace this file, which the window has read. */
    protect(file: File): void;
    setMenus(menus: Menu[], run: (commandId: string) => void): void;
    /** Opens a window on the address that `idlewave serve` printed. Rejects with a message fit for users. */
    connect(address: string): Promise<void>;
  } | null;
}
