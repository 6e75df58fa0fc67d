import { defaultView } from '../view/view';
import { type Document, decodeJson, parseDocument, schemas } from './documents';
import { savedViewSchema } from './saved-view';

/** A view that was saved for others, and may have been edited by hand. */
export type ViewFile = Document<'view'> & { warning?: string };

const MOST_NAMED = 5;

/** The parser keeps any key of these objects, for the sake of later releases, so their own are listed. */
const ownKeys: Record<string, object> = {
  '': { format: 0, version: 0, ...schemas.view.shape },
  'view.overlays.': defaultView.overlays,
  'view.analysis.': savedViewSchema.shape.analysis.unwrap().shape,
  'bookmarks.': schemas.view.shape.bookmarks.unwrap().element.shape,
};

function unknownKeys(given: unknown, parsed: unknown, path: string): string[] {
  if (typeof given !== 'object' || given === null) return [];
  if (Array.isArray(given)) return given.flatMap((item, at) => unknownKeys(item, Object(parsed)[at], path));
  return Object.entries(given).flatMap(([key, value]) =>
    Object.hasOwn(ownKeys[path] ?? Object(parsed), key)
      ? unknownKeys(value, Object(parsed)[key], `${path}${key}.`)
      : [path + key],
  );
}

/** A key that means nothing is named but not refused, since a later release may have written it. */
export function parseViewFile(bytes: Uint8Array, name: string): ViewFile {
  const { warning: _, ...file } = parseDocument('view', bytes, name);
  const keys = [...new Set(unknownKeys(decodeJson(bytes, name), file, ''))];
  if (keys.length === 0) return file;
  const named = keys.slice(0, MOST_NAMED).map((key) => `“${key}”`);
  const list = named.join(', ') + (keys.length > MOST_NAMED ? ', …' : '');
  return {
    ...file,
    warning: `${name} has keys that idlewave does not know, and ignores: ${list}. Check their spelling.`,
  };
}
