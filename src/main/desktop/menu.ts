import { app, BrowserWindow, Menu as NativeMenu, type MenuItemConstructorOptions as Template } from 'electron';
import type { Menu } from '../../shared/rpc/desktop-bridge';

const isMac = process.platform === 'darwin';

/** A page's menus, with what the system expects of every app around them. */
function buildMenu(menus: Menu[], run: (commandId: string) => void): NativeMenu {
  const toTemplate = (item: Menu['items'][number]): Template => {
    if (item === 'separator') return { type: 'separator' };
    const label = literal(item.label);
    if ('items' in item) return { label, submenu: item.items.map(toTemplate) };
    return {
      id: item.id,
      label,
      type: item.checked === undefined ? 'normal' : 'checkbox',
      checked: item.checked ?? false,
      enabled: item.enabled ?? true,
      // macOS takes every accelerator for itself, so a bare letter could no longer be typed in a text field.
      accelerator: isMac && !/Cmd|Command|Ctrl/.test(item.accelerator ?? '') ? undefined : item.accelerator,
      registerAccelerator: false,
      click: () => run(item.id),
    };
  };
  const [file = { label: 'File', submenu: [] }, ...others] = menus.map(toTemplate);
  (file.submenu as Template[]).push({ type: 'separator' }, { role: isMac ? 'close' : 'quit' });
  const template: Template[] = isMac
    ? [{ role: 'appMenu' }, file, { role: 'editMenu' }, ...others, { role: 'windowMenu' }]
    : [file, ...others];
  return NativeMenu.buildFromTemplate(template);
}

/** A single ampersand, as in the name of a recent trace, would mark a shortcut letter. */
function literal(label: string): string {
  return label.replaceAll('&', '&&');
}

/** The native menus belong to the window on local traces. A server's page draws its own. */
export class MenuBar {
  private owner: { window: BrowserWindow; menu: NativeMenu } | null = null;

  constructor() {
    // Otherwise Electron builds a menu of its own, with links to its website.
    NativeMenu.setApplicationMenu(null);
    if (!isMac) return;
    app.whenReady().then(() => this.refresh());
    app.on('browser-window-focus', () => this.refresh());
  }

  show(window: BrowserWindow, menus: Menu[], run: (commandId: string) => void): void {
    this.owner = { window, menu: buildMenu(menus, run) };
    this.refresh();
  }

  clear(): void {
    this.owner = null;
    this.refresh();
  }

  private refresh(): void {
    const { window, menu = null } = this.owner ?? {};
    if (isMac) {
      // All windows share one bar there, and keys such as Cmd+Q and Cmd+C work only while it lists them.
      const isInFront = (BrowserWindow.getFocusedWindow() ?? window) === window;
      NativeMenu.setApplicationMenu(menu && isInFront ? menu : buildMenu([], () => {}));
      return;
    }
    // This gives the menu to every window.
    NativeMenu.setApplicationMenu(menu);
    for (const other of BrowserWindow.getAllWindows()) if (other !== window) other.removeMenu();
  }
}
