import type { NameRule } from '../analysis/compare/names';
import { withAdded, withEdited, withReceived } from './bookmark-edits';
import type { Bookmark } from './documents';
import type { UserDataChanges } from './service';

/**
 * One call that changes the user's data, as plain JSON, so that it can wait and be sent again. A page may leave one for
 * a later release to send, so a method's parameters must keep their meaning.
 */
export type Edit = {
  [Method in keyof UserDataChanges]: { method: Method; parameters: Parameters<UserDataChanges[Method]> };
}[keyof UserDataChanges];

/** Edits of one file keep their order. One file that cannot be written does not hold up the others. */
export function fileOf({ method, parameters }: Edit): string {
  if (method === 'changeWorkspace' || method === 'addRecent') return 'workspace';
  if (method === 'changeNameRules') return 'names';
  if (method === 'changePanelStates' && parameters[0] === null) return 'workspace';
  return `${parameters[0]}/${method === 'changeView' || method === 'changePanelStates' ? 'view' : 'bookmarks'}`;
}

/** One edit that does the same as two of one file in a row, or null if there is none. */
export function mergeEdits(first: Edit, second: Edit): Edit | null {
  if (first.method === 'changeWorkspace' && second.method === first.method)
    return { method: first.method, parameters: [{ ...first.parameters[0], ...second.parameters[0] }] };
  if (first.method === 'changePanelStates' && second.method === first.method)
    return {
      method: first.method,
      parameters: [first.parameters[0], { ...first.parameters[1], ...second.parameters[1] }],
    };
  if (first.method === 'editBookmark' && second.method === first.method) {
    const [key, before, texts] = first.parameters;
    if (before.id !== second.parameters[1].id) return null;
    return { method: first.method, parameters: [key, before, { ...texts, ...second.parameters[2] }] };
  }
  if (first.method === 'changeView' && second.method === first.method) {
    const [[key, earlier, removedEarlier], [, later, removedLater]] = [first.parameters, second.parameters];
    const removed = [...removedEarlier.filter((name) => !Object.hasOwn(later.colours ?? {}, name)), ...removedLater];
    const colours = { ...earlier.colours, ...later.colours };
    return { method: first.method, parameters: [key, { ...earlier, ...later, colours }, removed] };
  }
  return null;
}

/** A trace's bookmarks as they will be once an edit is saved. */
export function bookmarksAfter(bookmarks: Bookmark[], { method, parameters }: Edit): Bookmark[] {
  if (method === 'addBookmarks') return withAdded(bookmarks, parameters[1]);
  if (method === 'receiveBookmarks') return withReceived(bookmarks, parameters[1]);
  if (method === 'editBookmark') return withEdited(bookmarks, parameters[1], parameters[2]);
  return method === 'deleteBookmark' ? bookmarks.filter(({ id }) => id !== parameters[1]) : bookmarks;
}

/** The added ones come first, so they win over older ones. */
export function nameRulesAfter(rules: NameRule[], added: NameRule[], removed: NameRule[]): NameRule[] {
  const gone = new Set([...added, ...removed].map((rule) => JSON.stringify(rule)));
  return [...added, ...rules.filter((rule) => !gone.has(JSON.stringify(rule)))];
}
