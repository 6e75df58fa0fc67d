import { indexedSession } from '../store/app-store';
import type { Session } from '../store/session';

export const menuNames = ['File', 'View', 'Go', 'Analysis', 'Panels', 'Help'] as const;

/** One entry feeds the menus, the palette, the hotkeys and the help. */
export interface Command<Arguments extends unknown[] = []> {
  id: string;
  title: string;
  menu: (typeof menuNames)[number];
  submenu?: string;
  /** Commands of one section stand together in their menu. */
  section?: string;
  /** In Electron's notation, such as "CmdOrCtrl+O" or "F". Menus show the first. */
  keys?: string[];
  enabled?(...subject: Arguments): boolean;
  checked?(...subject: Arguments): boolean;
  /** An error that it throws is shown to the user. */
  run(...subject: Arguments): unknown;
}

/** A command about the active trace. It is disabled until there is one and it is indexed. */
export function traceCommand({ enabled, checked, run, ...command }: Command<[session: Session]>): Command {
  const withSession =
    <Result>(action: (session: Session) => Result) =>
    () => {
      const session = indexedSession();
      return session !== null && action(session);
    };
  return {
    ...command,
    enabled: withSession(enabled ?? (() => true)),
    checked: checked && withSession(checked),
    run: withSession(run),
  };
}
