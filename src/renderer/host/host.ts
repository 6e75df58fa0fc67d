import type { TraceService, ViewerService } from '../../shared/protocol';

export interface MenuItem {
  /** The command to run. */
  id: string;
  label: string;
  /** In Electron's notation, such as "CmdOrCtrl+O". It is only shown: the window handles keys itself. */
  accelerator?: string;
  enabled?: boolean;
  checked?: boolean;
}

export interface Menu {
  label: string;
  items: (MenuItem | Menu | 'separator')[];
}

/** All that differs between the desktop app and a browser. */
export interface Host {
  readonly engine: TraceService;
  /** Each `on…` returns a function that unsubscribes. */
  onTraceEvent(listener: ViewerService['onTraceEvent']): () => void;
  /** The engine was restarted or reconnected and has forgotten all handles, so open traces must be opened again. */
  onEngineReset(listener: () => void): () => void;
  /** Traces named on a command line or handed over by the system, those of the start included. */
  onOpenRequest(listener: (paths: string[]) => void): () => void;
  /** The bundled example. */
  readonly examplePath: string;
  /** Offers a file to the user: a save dialog, or a download. */
  saveFile(suggestedName: string, content: Blob): Promise<void>;
  /** The traces that the server was given, and those in its folders. Null on the desktop. */
  readonly listTraces: (() => Promise<string[]>) | null;
  /** Null in a browser. */
  readonly desktop: {
    /** Null if the user cancelled. */
    pickTrace(kind: 'file' | 'folder'): Promise<string | null>;
    pathOfDroppedFile(file: File): string;
    setMenus(menus: Menu[], run: (commandId: string) => void): void;
  } | null;
}
