import type { NameRule } from '../analysis/compare/names';
import type { Bookmark, Document } from './documents';
import type { SavedView } from './saved-view';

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

/** What people made, in files on the engine's side. A change touches only what it names, so windows can share them. */
export interface UserDataService {
  /** Without the paths that this viewer may not see. They stay in the file. */
  readWorkspace(): Promise<Stored<Workspace>>;
  changeWorkspace(change: Partial<Workspace>): Promise<void>;
  /** Puts a path first among the recent ones, and returns them. */
  addRecent(path: string): Promise<string[]>;

  /** `path` is that of the trace's identity. */
  traceKey(path: string): Promise<TraceKey>;
  readView(key: TraceKey): Promise<Stored<SavedView>>;
  /** The colours in `change` are added to those there. */
  changeView(key: TraceKey, change: SavedView, removedColours: string[]): Promise<void>;
  /** A view that was saved for others. */
  readViewFile(path: string): Promise<Document<'view'>>;

  readBookmarks(key: TraceKey): Promise<Stored<Bookmark[]>>;
  /** These three return all bookmarks. One whose id is there already is not added, and not changed. */
  addBookmarks(key: TraceKey, bookmarks: Bookmark[]): Promise<Bookmark[]>;
  /** A bookmark that another window has deleted comes back, so that the new text is not lost. */
  editBookmark(key: TraceKey, bookmark: Bookmark, change: { title?: string; note?: string }): Promise<Bookmark[]>;
  deleteBookmark(key: TraceKey, id: string): Promise<Bookmark[]>;

  readNameRules(): Promise<Stored<NameRule[]>>;
  /** Returns all rules. The added ones come first, so they win over older ones. */
  changeNameRules(added: NameRule[], removed: NameRule[]): Promise<NameRule[]>;

  /** The lines around one of a source file, or null if the file is not at hand. */
  readSource(tracePath: string, file: string, line: number): Promise<SourceLines | null>;
}
