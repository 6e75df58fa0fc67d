import { existsSync } from 'node:fs';
import { realpath, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { pathWithCut } from '../../shared/convert/cut';
import { withAdded, withEdited, withReceived } from '../../shared/user-data/bookmark-edits';
import type { Bookmark, PanelStateValues } from '../../shared/user-data/documents';
import { nameRulesAfter } from '../../shared/user-data/edits';
import type { TraceKey, UserDataService } from '../../shared/user-data/service';
import { splitPath } from '../engine/split-path';
import { folderId, makePrivate } from './data-folder';
import { changeDocument, readDocument, readViewFile } from './document-file';
import { readSource } from './source-lines';
import { formerTraceKey, traceKey } from './trace-key';
import { workspaceService } from './workspace';

export interface UserDataOptions {
  /** Apart from the cache, so that clearing one leaves the other. */
  folder: string;
  /** Whether a viewer may see a file, given its path with links resolved. By default it may see all. */
  mayRead?(realPath: string): boolean;
}

export function createUserData(options: UserDataOptions): UserDataService {
  const { folder, mayRead = () => true } = options;
  const namesPath = join(folder, 'names.json');
  const workspacePath = join(folder, 'workspace.json');
  const folderOf = (key: TraceKey) => {
    if (!/^[\da-f]{32}$/.test(key)) throw new InputError('That is not the key of a trace.');
    return join(folder, 'traces', key);
  };
  const pathOf = (key: TraceKey, kind: 'view' | 'bookmarks') => join(folderOf(key), `${kind}.json`);
  const permitted = async (path: string) => {
    const real = await realpath(path).catch(() => path);
    if (!mayRead(real)) throw new InputError(`${path} is outside the folders that are served.`);
    return real;
  };
  const changeBookmarks = async (key: TraceKey, change: (bookmarks: Bookmark[]) => Bookmark[]) => {
    const path = pathOf(key, 'bookmarks');
    return (await changeDocument('bookmarks', path, (old) => ({ ...old, bookmarks: change(old.bookmarks) }))).bookmarks;
  };
  const traceAt = async (given: string) => {
    const { path, cut } = splitPath(given);
    return [await permitted(path), cut ? pathWithCut('', cut) : ''] as const;
  };
  /** What was kept under a trace's path moves to the key of its content, so the next run there starts clean. */
  const migrate = async (former: TraceKey, key: TraceKey) => {
    if (former === key || !existsSync(folderOf(former))) return;
    if (!existsSync(folderOf(key))) return rename(folderOf(former), folderOf(key));
    // A copy of the trace was opened first. Its view stays, and the bookmarks are joined.
    const { value, problem } = await readDocument('bookmarks', pathOf(former, 'bookmarks'));
    if (problem) return;
    await changeBookmarks(key, (old) => withAdded(old, value.bookmarks));
    await rename(folderOf(former), join(folderOf(key), `before-${former}-${Date.now()}`));
  };
  makePrivate(folder);

  return {
    ...workspaceService(workspacePath, options.mayRead),
    folderId: () => folderId(folder),

    async traceKey(given) {
      const trace = await traceAt(given);
      const [key, former] = await Promise.all([traceKey(...trace), formerTraceKey(...trace)]);
      // Where nothing can be moved, it is read where it is. Another window may just have moved it.
      return migrate(former, key).then(
        () => key,
        () => (existsSync(folderOf(key)) ? key : former),
      );
    },
    formerTraceKey: async (given) => formerTraceKey(...(await traceAt(given))),
    async readView(key) {
      const { value, problem } = await readDocument('view', pathOf(key, 'view'));
      return { value: value.view, problem };
    },
    async changeView(key, change, removedColours) {
      await changeDocument('view', pathOf(key, 'view'), (old) => {
        const colours = { ...old.view.colours, ...change.colours };
        for (const name of removedColours) delete colours[name];
        return { ...old, view: { ...old.view, ...change, colours } };
      });
    },
    readPanelStates: async (key) => (await readDocument('view', pathOf(key, 'view'))).value.panels ?? {},
    async changePanelStates(key, change) {
      const changed = <Old extends { panels?: PanelStateValues }>(old: Old): Old => ({
        ...old,
        panels: Object.fromEntries(Object.entries({ ...old.panels, ...change }).filter(([, value]) => value !== null)),
      });
      if (key === null) await changeDocument('workspace', workspacePath, changed);
      else await changeDocument('view', pathOf(key, 'view'), changed);
    },
    readViewFile: async (path) => readViewFile(await permitted(path)),

    async readBookmarks(key) {
      const { value, problem } = await readDocument('bookmarks', pathOf(key, 'bookmarks'));
      return { value: value.bookmarks, problem };
    },
    addBookmarks: (key, added) => changeBookmarks(key, (old) => withAdded(old, added)),
    receiveBookmarks: (key, received) => changeBookmarks(key, (old) => withReceived(old, received)),
    editBookmark: (key, before, change) => changeBookmarks(key, (old) => withEdited(old, before, change)),
    deleteBookmark: (key, id) => changeBookmarks(key, (old) => old.filter((bookmark) => bookmark.id !== id)),

    async readNameRules() {
      const { value, problem } = await readDocument('names', namesPath);
      return { value: value.names, problem };
    },
    async changeNameRules(added, removed) {
      const { names } = await changeDocument('names', namesPath, (old) => ({
        ...old,
        names: nameRulesAfter(old.names, added, removed),
      }));
      return names;
    },

    readSource: (tracePath, file, line) => readSource(tracePath, file, line, mayRead),
  };
}
