import type { BrowserWindow } from 'electron';
import {
  type DesktopEvents,
  type DesktopRequests,
  EVENT_CHANNEL,
  REQUEST_CHANNEL,
} from '../../shared/rpc/desktop-bridge';
import { examplePath, preloadFile } from '../backend/installation';
import { APP_ADDRESS } from './app-protocol';
import { pickTrace, saveFile } from './dialogs';
import type { EngineSupervisor } from './engine-supervisor';
import { MenuBar } from './menu';
import { openServerWindow } from './server-window';
import { createWindow } from './window';

/** The window on local traces. It is made when it is needed, and again after it was closed. */
export class AppWindow {
  private window: BrowserWindow | null = null;
  private readonly menuBar = new MenuBar();
  private isListening = false;
  /** The latest request, which a page that starts late or is reloaded still has to open. */
  private pathsToOpen: string[] = [];

  constructor(private readonly engine: EngineSupervisor) {}

  show(paths: string[]): void {
    if (paths.length > 0 || !this.window) this.pathsToOpen = paths;
    if (paths.length > 0 && this.isListening) this.send('openRequest', paths);
    this.window ??= this.create();
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
  }

  send<Name extends keyof DesktopEvents>(name: Name, value: DesktopEvents[Name]): void {
    this.window?.webContents.send(EVENT_CHANNEL, name, value);
  }

  private create(): BrowserWindow {
    const window = createWindow({ preload: preloadFile });
    // A menu bar that came only with the page's menus would resize the page, which is then laid out and drawn again.
    this.menuBar.show(window, [], () => {});
    const requests: DesktopRequests = {
      start: () => {
        this.isListening = true;
        return { examplePath, pathsToOpen: this.pathsToOpen };
      },
      connectEngine: () => this.engine.connect(window.webContents),
      pickTrace: (kind) => pickTrace(window, kind),
      saveFile: (name, content, inputs) => saveFile(window, name, content, inputs),
      setMenus: (menus) => this.menuBar.show(window, menus, (id) => this.send('menuCommand', id)),
      connectServer: openServerWindow,
    };
    // Handled for this window only, and only while it shows the app's own page.
    window.webContents.ipc.handle(REQUEST_CHANNEL, (event, name: keyof DesktopRequests, parameters: unknown[]) => {
      if (!event.senderFrame?.url.startsWith(APP_ADDRESS) || !Object.hasOwn(requests, name))
        throw new Error('The request is not allowed.');
      return Reflect.apply(requests[name], requests, parameters);
    });
    window.on('closed', () => {
      this.window = null;
      this.isListening = false;
      this.menuBar.clear();
    });
    window.loadURL(APP_ADDRESS);
    return window;
  }
}
