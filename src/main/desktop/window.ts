import { app, BrowserWindow, nativeTheme, type Session, session, type WebPreferences } from 'electron';
import { iconFile } from '../backend/installation';

/** Only the app's own page gets a preload script. A server's page is as powerless as in a browser. */
export function createWindow(page: Pick<WebPreferences, 'preload' | 'session'>): BrowserWindow {
  const window = new BrowserWindow({
    title: 'idlewave',
    icon: iconFile,
    width: 1500,
    height: 920,
    minWidth: 720,
    minHeight: 480,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: { ...page, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  });
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom' || reason === 'killed') window.reload();
  });
  // Edits that are not saved yet wait in the page's storage, which Chromium writes only now and then.
  const { session: own } = window.webContents;
  window.on('closed', () => own.flushStorageData());
  return window;
}

/** No page may leave its address, open another, or use a device. It may write to the clipboard. */
export function confinePages(): void {
  app.on('web-contents-created', (_, page) => {
    page.setWindowOpenHandler(() => ({ action: 'deny' }));
    page.on('will-attach-webview', (event) => event.preventDefault());
    page.on('will-navigate', (event) => event.url !== page.getURL() && event.preventDefault());
    page.on('will-redirect', (event) => event.preventDefault());
  });
  confineSession(session.defaultSession);
}

export function confineSession(confined: Session): void {
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  confined.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));
  confined.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  // Otherwise Chromium fetches dictionaries from the network.
  confined.setSpellCheckerLanguages([]);
}
