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

/** What the desktop window asks of Electron's main process. */
export interface DesktopRequests {
  /** The window is ready for `openRequest`. The answer holds what was asked for until now. */
  start(): { examplePath: string; pathsToOpen: string[] };
  /** Answered by a window message named `ENGINE_PORT` that carries a MessagePort. */
  connectEngine(): void;
  pickTrace(kind: 'file' | 'folder'): Promise<string | null>;
  /** It replaces no file of a trace, and none of the `inputs`. */
  saveFile(suggestedName: string, content: Uint8Array, inputs: string[]): Promise<void>;
  setMenus(menus: Menu[]): void;
  /** Opens a window on `idlewave serve`. */
  connectServer(address: string): Promise<void>;
}

export interface DesktopEvents {
  openRequest: string[];
  menuCommand: string;
  engineExit: null;
}

/** All that the preload script lets the page do. */
export interface DesktopBridge {
  request<Name extends keyof DesktopRequests>(
    name: Name,
    ...parameters: Parameters<DesktopRequests[Name]>
  ): Promise<Awaited<ReturnType<DesktopRequests[Name]>>>;
  on<Name extends keyof DesktopEvents>(name: Name, listener: (value: DesktopEvents[Name]) => void): void;
  /** `file` is a DOM File. */
  pathOfFile(file: object): string;
}

export const BRIDGE_NAME = 'idlewaveDesktop';
export const REQUEST_CHANNEL = 'request';
export const EVENT_CHANNEL = 'event';
export const ENGINE_PORT = 'engine-port';
