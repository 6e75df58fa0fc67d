import { realpathSync } from 'node:fs';
import type { UserDataService, Workspace } from '../../shared/user-data/service';
import { splitPath } from '../engine/split-path';
import { changeDocument, readDocument } from './document-file';

const MOST_RECENT = 12;

/** The parts that list paths, with only those that pass. */
function listsOf({ recent, seriesRuns, runParameters }: Workspace, passes: (path: string) => boolean) {
  return {
    recent: recent.filter(passes),
    seriesRuns: seriesRuns.filter(passes),
    runParameters: Object.fromEntries(Object.entries(runParameters).filter(([path]) => passes(path))),
  };
}

/** A server, which gives `mayRead`, shows only the paths that it serves, and keeps its tabs apart from the desktop's. */
export function workspaceService(
  file: string,
  mayRead?: (realPath: string) => boolean,
): Pick<UserDataService, 'readWorkspace' | 'changeWorkspace' | 'addRecent'> {
  const isShown = (given: string) => {
    if (!mayRead) return true;
    try {
      return mayRead(realpathSync(splitPath(given).path));
    } catch {
      // The trace is gone, or its part was mistyped.
      return false;
    }
  };
  return {
    async readWorkspace() {
      const { value, problem } = await readDocument('workspace', file);
      const { served, ...workspace } = value;
      const last = (mayRead && served) || workspace;
      const tabs = last.tabs.filter((paths) => paths.every(isShown));
      const activeTab = Math.max(0, tabs.indexOf(last.tabs[last.activeTab]));
      return { value: { ...workspace, tabs, activeTab, ...listsOf(value, isShown) }, problem };
    },
    async changeWorkspace(change) {
      const { tabs, activeTab = 0, ...others } = change;
      const own = mayRead ? { ...others, ...(tabs && { served: { tabs, activeTab } }) } : change;
      await changeDocument('workspace', file, (old) => {
        // A viewer cannot have removed what it was never shown.
        const hidden = listsOf(old, (path) => !isShown(path));
        const { seriesRuns, runParameters } = change;
        return {
          ...old,
          ...own,
          ...(seriesRuns && { seriesRuns: [...new Set([...hidden.seriesRuns, ...seriesRuns])] }),
          ...(runParameters && { runParameters: { ...hidden.runParameters, ...runParameters } }),
        };
      });
    },
    async addRecent(path) {
      const { recent } = await changeDocument('workspace', file, (old) => ({
        ...old,
        recent: [...new Set([path, ...old.recent])].slice(0, MOST_RECENT),
      }));
      return recent.filter(isShown);
    },
  };
}
