import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { pathWithCut } from '../../shared/convert/cut';
import type { Bookmark } from '../../shared/user-data/documents';
import type { TraceKey, UserDataService } from '../../shared/user-data/service';
import { splitPath } from '../engine/split-path';
import { changeDocument, readDocument, readViewFile } from './document-file';
import { readSource } from './source-lines';
import { traceKey } from './trace-key';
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
  const pathOf = (key: TraceKey, kind: 'view' | 'bookmarks') => {
    if (!/^[\da-f]{32}$/.test(key)) throw new InputError('That is not the key of a trace.');
    return join(folder, 'traces', key, `${kind}.json`);
  };
  const permitted = async (path: string) => {
    const real = await realpath(path).catch(() => path);
    if (!mayRead(real)) throw new InputError(`${path} is outside the folders that are served.`);
    return real;
  };
  const changeBookmarks = async (key: TraceKey, change: (bookmarks: Bookmark[]) => Bookmark[]) => {
    const path = pathOf(key, 'bookmarks');
    return (await changeDocument('bookmarks', path, (old) => ({ ...old, bookmarks: change(old.bookmarks) }))).bookmarks;
  };
  const withNew = (bookmarks: Bookmark[], added: Bookmark[]) => {
    const byId = new Map(bookmarks.map((bookmark) => [bookmark.id, bookmark]));
    for (const bookmark of added) if (!byId.has(bookmark.id)) byId.set(bookmark.id, bookmark);
    return [...byId.values()];
  };

  return {
    ...workspaceService(join(folder, 'workspace.json'), options.mayRead),

    async traceKey(given) {
      const { path, cut } = splitPath(given);
      return traceKey(await permitted(path), cut ? pathWithCut('', cut) : '');
    },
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
    readViewFile: async (path) => readViewFile(await permitted(path)),

    async readBookmarks(key) {
      const { value, problem } = await readDocument('bookmarks', pathOf(key, 'bookmarks'));
      return { value: value.bookmarks, problem };
    },
    addBookmarks: (key, added) => changeBookmarks(key, (old) => withNew(old, added)),
    editBookmark: (key, edited, change) =>
      changeBookmarks(key, (old) =>
        withNew(old, [edited]).map((bookmark) => (bookmark.id === edited.id ? { ...bookmark, ...change } : bookmark)),
      ),
    deleteBookmark: (key, id) => changeBookmarks(key, (old) => old.filter((bookmark) => bookmark.id !== id)),

    async readNameRules() {
      const { value, problem } = await readDocument('names', namesPath);
      return { value: value.names, problem };
    },
    async changeNameRules(added, removed) {
      const gone = new Set([...added, ...removed].map((rule) => JSON.stringify(rule)));
      const { names } = await changeDocument('names', namesPath, (old) => ({
        ...old,
        names: [...added, ...old.names.filter((rule) => !gone.has(JSON.stringify(rule)))],
      }));
      return names;
    },

    readSource: (tracePath, file, line) => readSource(tracePath, file, line, mayRead),
  };
}
