import { activeTab, host, showDialog, type Tab, useApp } from '../store/app-store';
import { chooseTrace } from '../workspace/opening';
import { closeTab, openTab, reloadTab } from '../workspace/tabs';
import { chooseViewFile, saveViewFile } from '../workspace/view-files';
import { type Command, traceCommand } from './command';

function tabCommand(command: Pick<Command, 'id' | 'title' | 'keys'>, run: (tab: Tab) => void): Command {
  return {
    ...command,
    menu: 'File',
    section: 'tab',
    enabled: () => activeTab() !== null,
    run: () => run(activeTab() as Tab),
  };
}

const desktopCommands: Command[] = [
  {
    id: 'open-folder',
    title: 'Open a folder…',
    menu: 'File',
    keys: ['CmdOrCtrl+Shift+O'],
    run: () => chooseTrace('folder'),
  },
  { id: 'connect', title: 'Connect to a server…', menu: 'File', run: () => showDialog('connect') },
];

export function fileCommands(): Command[] {
  const recent = useApp.getState().recent.map(
    (path): Command => ({
      id: `recent:${path}`,
      title: path,
      menu: 'File',
      submenu: 'Open recent',
      run: () => openTab([path]),
    }),
  );
  return [
    { id: 'open', title: 'Open a trace…', menu: 'File', keys: ['CmdOrCtrl+O'], run: () => chooseTrace('file') },
    { id: 'open-part', title: 'Open a part of a trace…', menu: 'File', run: () => showDialog('part') },
    ...(host.desktop ? desktopCommands : []),
    { id: 'open-example', title: 'Open the example', menu: 'File', run: () => openTab([host.examplePath]) },
    ...recent,
    traceCommand({
      id: 'save-view',
      title: 'Save the view and bookmarks…',
      menu: 'File',
      section: 'view',
      keys: ['CmdOrCtrl+S'],
      run: (session) => saveViewFile(session),
    }),
    traceCommand({ id: 'open-view', title: 'Open a saved view…', menu: 'File', section: 'view', run: chooseViewFile }),
    tabCommand({ id: 'reload', title: 'Reload the trace', keys: host.desktop ? ['CmdOrCtrl+R'] : [] }, reloadTab),
    // A browser keeps Ctrl+W for itself.
    tabCommand({ id: 'close', title: 'Close the trace', keys: [host.desktop ? 'CmdOrCtrl+W' : 'Alt+W'] }, closeTab),
  ];
}
