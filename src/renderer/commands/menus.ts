import { shallow } from 'zustand/shallow';
import type { Menu, MenuItem } from '../host/host';
import { activeSession, host, useApp } from '../store/app-store';
import type { SessionState } from '../store/session';
import { type Command, menuNames } from './command';
import { allCommands, isEnabled, runCommand } from './commands';

function itemOf(command: Command): MenuItem {
  const { id, title, keys } = command;
  return { id, label: title, accelerator: keys?.[0], enabled: isEnabled(command), checked: command.checked?.() };
}

/** The items of one menu, as they are now. */
export function menuItems(menu: Command['menu']): Menu['items'] {
  const sections = new Map<string | undefined, (MenuItem | Menu)[]>();
  const submenus = new Map<string, MenuItem[]>();
  for (const command of allCommands()) {
    if (command.menu !== menu) continue;
    const section = sections.get(command.section) ?? [];
    sections.set(command.section, section);
    if (command.submenu === undefined) section.push(itemOf(command));
    else if (submenus.has(command.submenu)) submenus.get(command.submenu)?.push(itemOf(command));
    else {
      const items = [itemOf(command)];
      submenus.set(command.submenu, items);
      section.push({ label: command.submenu, items });
    }
  }
  return [...sections.values()]
    .filter((section) => section.length > 0)
    .flatMap((section): Menu['items'] => ['separator', ...section])
    .slice(1);
}

export function shownMenus(): Command['menu'][] {
  const commands = allCommands();
  return menuNames.filter((name) => commands.some((command) => command.menu === name));
}

const MENU_DELAY = 150;

/** The cursor, the progress and a gesture under way change many times a second, and no command depends on them. */
function mayChangeMenus(now: SessionState, before: SessionState): boolean {
  const { cursor, status, view } = before;
  return (
    now.status.phase !== status.phase ||
    !shallow({ ...now, cursor, status, view }, before) ||
    !shallow({ ...now.view, range: view.range }, view)
  );
}

/** Native menus cannot ask for their state when they open, so they are sent again whenever it has changed. */
export function feedNativeMenus(...sources: { subscribe(listener: () => void): unknown }[]): void {
  const { desktop } = host;
  if (!desktop) return;
  let sent = '';
  let timer: number | undefined;
  let unsubscribe: (() => void) | undefined;
  const send = () => {
    const menus = shownMenus().map((label) => ({ label, items: menuItems(label) }));
    const text = JSON.stringify(menus);
    if (text === sent) return;
    sent = text;
    desktop.setMenus(menus, (id) => {
      runCommand(id);
      // The system ticks a clicked item by itself, even if the command left it as it was.
      sent = '';
      sendSoon();
    });
  };
  const sendSoon = () => {
    clearTimeout(timer);
    timer = window.setTimeout(send, MENU_DELAY);
  };
  const follow = () => {
    unsubscribe?.();
    unsubscribe = activeSession()?.store.subscribe((now, before) => mayChangeMenus(now, before) && sendSoon());
    sendSoon();
  };
  useApp.subscribe(follow);
  for (const source of sources) source.subscribe(sendSoon);
  follow();
  send();
}
