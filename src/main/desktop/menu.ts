import { Menu as NativeMenu, type MenuItemConstructorOptions as Template } from 'electron';
import type { Menu } from '../../shared/rpc/desktop-bridge';

const isMac = process.platform === 'darwin';

/** The window's menus, with what the system expects of every app around them. */
export function showMenus(menus: Menu[], run: (commandId: string) => void): void {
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
  NativeMenu.setApplicationMenu(NativeMenu.buildFromTemplate(template));
}

/** A single ampersand, as in the name of a recent trace, would mark a shortcut letter. */
function literal(label: string): string {
  return label.replaceAll('&', '&&');
}
