import { emptyDocument } from '../../shared/user-data/documents';
import type { Workspace } from '../../shared/user-data/service';
import { provideCommands } from '../commands/commands';
import { listenForHotkeys } from '../commands/hotkeys';
import { feedNativeMenus } from '../commands/menus';
import type { Host } from '../host/host';
import { attempt, messageOf, setHost, useApp } from '../store/app-store';
import { useThemeChoice } from '../ui/theme';
import { windowPanelStates } from '../workspace/kept-state';
import { openPaths } from '../workspace/opening';
import { readSaved, reportProblem, saveWorkspace, startSaving } from '../workspace/saving';
import { openTab, pathOf } from '../workspace/tabs';
import { appCommands } from './app-commands';
import { followActiveTab, useLayoutChoice } from './layout-choice';

function restoreTabs(host: Host, { tabs, activeTab }: Workspace): void {
  const opened = (tabs.length > 0 ? tabs : [[host.examplePath]]).map(openTab);
  useApp.setState({ activeTab: (opened[activeTab] ?? opened[0]).id });
}

/** Opens what was asked for, or else what was open last, or else the example. */
export async function startApp(host: Host): Promise<Workspace> {
  setHost(host);
  provideCommands(appCommands);
  host.onConnectionChange((connection) => useApp.setState({ connection }));
  startSaving();
  // Before the traces, which keep the engine busy: the window cannot be laid out without it.
  const stored = readSaved(() => host.userData.readWorkspace()).catch((error) => ({
    value: emptyDocument('workspace'),
    problem: messageOf(error),
  }));
  host.onOpenRequest((paths) => attempt(() => openPaths(paths, true)));
  const workspace = reportProblem(await stored);
  windowPanelStates.load(workspace.panels ?? {});
  useThemeChoice.setState({ choice: workspace.theme });
  useApp.setState(({ recent }) => ({ recent: [...new Set([...recent, ...workspace.recent])] }));
  if (useApp.getState().tabs.length === 0) restoreTabs(host, workspace);

  const saveTabs = ({ tabs, activeTab } = useApp.getState()) =>
    saveWorkspace({
      tabs: tabs.map((tab) => tab.sessions.map(pathOf)),
      activeTab: tabs.findIndex((tab) => tab.id === activeTab),
    });
  saveTabs();
  useApp.subscribe((now, before) => {
    // The recent paths change when a trace's own path becomes known.
    if (now.tabs !== before.tabs || now.activeTab !== before.activeTab || now.recent !== before.recent) saveTabs(now);
  });
  useThemeChoice.subscribe(({ choice }, before) => choice !== before.choice && saveWorkspace({ theme: choice }));
  followActiveTab(Boolean(workspace.layout));
  listenForHotkeys();
  feedNativeMenus(useThemeChoice, useLayoutChoice);
  return workspace;
}
