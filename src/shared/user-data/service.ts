import type { NameRule } from '../analysis/compare/names';
import type { BookmarkChange } from './bookmark-edits';
import type { Bookmark, Document, PanelStateValues } from './documents';
import type { SavedView } from './saved-view';
import type { ViewFile } from './view-file';

/** Names a trace by its content, so it stays the same when the trace is moved, copied or indexed again. */
export type TraceKey = string;

/** A file that cannot be used gives an empty value, and a `problem` to tell the user. */
export interface Stored<Value> {
  value: Value;
  problem: string | null;
}

export type Workspace = Document<'workspace'>;

export interface SourceLines {
  path: string;
  /** The number of `lines[0]`, counting from 1. */
  firstLine: number;
  lines: string[];
}

/** A change touches only what it names, so windows can share the files, and making it twice does no harm. */
export interface UserDataChanges {
  changeWorkspace(change: Partial<Workspace>): Promise<void>;
  /** Puts a path first among the recent ones, and returns them. */
  addRecent(path: string): Promise<string[]>;
  /** The colours in `change` are added to those there. */
  changeView(key: TraceKey, change: SavedView, removedColours: string[]): Promise<void>;
  /** Of a trace, or else of the window. A value of null removes a setting. */
  changePanelStates(key: TraceKey | null, change: PanelStateValues): Promise<void>;

  /** These four return all bookmarks. Their rules are in `bookmark-edits.ts`. */
  addBookmarks(key: TraceKey, bookmarks: Bookmark[]): Promise<Bookmark[]>;
  receiveBookmarks(key: TraceKey, fromViewFile: Bookmark[]): Promise<Bookmark[]>;
  editBookmark(key: TraceKey, before: Bookmark, change: BookmarkChange): Promise<Bookmark[]>;
  deleteBookmark(key: TraceKey, id: string): Promise<Bookmark[]>;

  /** Returns all rules. */
  changeNameRules(added: NameRule[], removed: NameRule[]): Promise<NameRule[]>;
}

/** What people made, in files on the engine's side. */
export interface UserDataService extends UserDataChanges {
  /** Tells this folder of user data from all others. Null if it cannot be written. */
  folderId(): Promise<string | null>;
  /** Without the paths that this viewer may not see. They stay in the file. */
  readWorkspace(): Promise<Stored<Workspace>>;

  /** `path` is that of the trace's identity. */
  traceKey(path: string): Promise<TraceKey>;
  /** The key that release 0.1.0 gave it, and wrote into view files. For most traces it is the same. */
  formerTraceKey(path: string): Promise<TraceKey>;
  readView(key: TraceKey): Promise<Stored<SavedView>>;
  readPanelStates(key: TraceKey): Promise<PanelStateValues>;
  /** A view that was saved for others. */
  readViewFile(path: string): Promise<ViewFile>;
  readBookmarks(key: TraceKey): Promise<Stored<Bookmark[]>>;
  readNameRules(): Promise<Stored<NameRule[]>>;

  /** The lines around one of a source file, or null if the file is not at hand. */
  readSource(tracePath: string, file: string, line: number): Promise<SourceLines | null>;
}
