import type { Command } from '../commands/command';
import { type Panel, panelGroups } from '../panels/panel';
import { type Dock, showDialog, useApp } from '../store/app-store';
import { chooseLayout, hasData, layoutNames, layoutTitles, useLayoutChoice } from './layout-choice';
import { panels } from './panels';

function dockCommand(command: Omit<Command, 'menu' | 'run'>, run: (dock: Dock) => void): Command {
  return { menu: 'Panels', section: 'layout', ...command, run: () => run(useApp.getState().dock as Dock) };
}

const SET_ASIDE = 'No data in this trace';

function panelCommand({ id, title }: Panel, submenu: string): Command {
  return dockCommand({ id: `panel:${id}`, title, submenu, section: 'panels' }, (dock) => {
    dock.open(id);
    // After the menu or palette that ran this has given the focus back.
    setTimeout(dock.focusPanel, 50);
  });
}

/** A panel that is set aside can still be opened, and says how to record what it needs. */
export function windowCommands(): Command[] {
  const inOrder = panelGroups.flatMap((group) => panels.filter((panel) => panel.group === group));
  return [
    ...layoutNames().map(
      (name): Command => ({
        id: `layout:${name}`,
        title: `${layoutTitles[name]} layout`,
        menu: 'Panels',
        section: 'jobs',
        checked: () => useLayoutChoice.getState().layout === name,
        run: () => chooseLayout(name),
      }),
    ),
    ...inOrder.filter(hasData).map((panel) => panelCommand(panel, panel.group)),
    ...inOrder.filter((panel) => !hasData(panel)).map((panel) => panelCommand(panel, SET_ASIDE)),
    ...fixedCommands,
  ];
}

const fixedCommands: Command[] = [
  dockCommand({ id: 'timeline-only', title: 'Show only the timeline, or all panels', keys: ['T'] }, (dock) =>
    dock.toggleMaximised('timeline'),
  ),
  dockCommand({ id: 'maximise-panel', title: 'Fill the window with the active panel', keys: ['Shift+T'] }, (dock) =>
    dock.toggleMaximised('panel'),
  ),
  dockCommand({ id: 'next-panel', title: 'Go to the next panel', keys: ['F6'] }, (dock) => dock.focusNextGroup(1)),
  dockCommand({ id: 'previous-panel', title: 'Go to the previous panel', keys: ['Shift+F6'] }, (dock) =>
    dock.focusNextGroup(-1),
  ),
  dockCommand({ id: 'close-panel', title: 'Close the active panel' }, (dock) => dock.closePanel()),
  dockCommand({ id: 'reset-layout', title: 'Reset the layout' }, (dock) => dock.reset()),
  {
    id: 'palette',
    title: 'All commands…',
    menu: 'Help',
    keys: ['CmdOrCtrl+K', 'CmdOrCtrl+Shift+P'],
    run: () => showDialog('palette'),
  },
  { id: 'help', title: 'Keys and gestures', menu: 'Help', keys: ['?', 'F1'], run: () => showDialog('help') },
];
