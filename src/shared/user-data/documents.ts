import { z } from 'zod';
import { InputError } from '../base/input-error';
import { decodeText } from '../text/decode-text';
import { savedViewSchema, spanSchema } from './saved-view';

/** Every release reads all earlier versions. A file of a later one is neither read nor written. */
const USER_DATA_VERSION = 1;

export const VIEW_FILE_ENDING = '.idlewave';

/** Far more than any real one, and small enough to refuse a trace that was taken for a view at once. */
export const LARGEST_VIEW_FILE = 16 << 20;

const bookmarkSchema = z.looseObject({
  id: z.string(),
  title: z.string(),
  note: z.string(),
  seconds: spanSchema,
  location: z.int().nonnegative().optional(),
  /** What was selected at `location`. */
  selected: z
    .union([
      z.object({ kind: z.literal('call'), depth: z.int() }),
      z.object({ kind: z.literal('message'), send: z.int() }),
      z.object({ kind: z.literal('wave') }),
    ])
    .optional(),
  /** Its texts as a view file gave them, which tells whether the user has written in it since. */
  received: z.object({ title: z.string(), note: z.string() }).optional(),
});

/** The settings of panels, by "panel.setting". Each panel checks its own. */
const panelStatesSchema = z.record(z.string(), z.unknown());

const openTabs = {
  /** The paths in each tab. */
  tabs: z.array(z.array(z.string()).min(1)).default([]),
  activeTab: z.int().default(0),
};

export const seriesFields = {
  seriesRuns: z.array(z.string()).catch([]),
  /** By path. They outlive the series, so that a run that is added again has them back. */
  runParameters: z.record(z.string(), z.record(z.string(), z.number())).catch({}),
};

/** The kinds of file. Their objects are loose, so that rewriting one keeps the keys that this release does not know. */
export const schemas = {
  workspace: z.looseObject({
    theme: z.enum(['system', 'light', 'dark']).default('system'),
    /** As the docking library serialises it. */
    layout: z.unknown().optional(),
    ...openTabs,
    /** What was last open under `serve`. */
    served: z.looseObject(openTabs).optional(),
    recent: z.array(z.string()).default([]),
    ...seriesFields,
    comparisonLayout: z.enum(['stacked', 'beside']).optional(),
    panels: panelStatesSchema.optional(),
  }),
  /** Names that mean the same function in two runs. Null says that a name has no partner. */
  names: z.looseObject({ names: z.array(z.tuple([z.string(), z.string().nullable()])).default([]) }),
  bookmarks: z.looseObject({ bookmarks: z.array(bookmarkSchema).default([]) }),
  view: z.looseObject({
    trace: z.object({ name: z.string(), key: z.string() }).optional(),
    view: savedViewSchema.default({}),
    bookmarks: z.array(bookmarkSchema).optional(),
    panels: panelStatesSchema.optional(),
  }),
};

export type DocumentKind = keyof typeof schemas;
export type Document<Kind extends DocumentKind> = z.infer<(typeof schemas)[Kind]>;
export type Bookmark = z.infer<typeof bookmarkSchema>;

export type PanelStateValues = z.infer<typeof panelStatesSchema>;

export class NewerDocumentError extends InputError {}

export function emptyDocument<Kind extends DocumentKind>(kind: Kind): Document<Kind> {
  return schemas[kind].parse({}) as Document<Kind>;
}

/** Throws if the document breaks its schema, so that nothing is written that could not be read again. */
export function formatDocument<Kind extends DocumentKind>(kind: Kind, document: Document<Kind>): string {
  const checked: object = schemas[kind].parse(document);
  const text = JSON.stringify({ format: `idlewave ${kind}`, version: USER_DATA_VERSION, ...checked }, null, 2);
  // A list of thousands of ranks stays on one line.
  return `${text.replace(/\[\n[\d\s,]+\]/g, (list) => list.replace(/\s/g, ''))}\n`;
}

export function decodeJson(bytes: Uint8Array, name: string): unknown {
  try {
    return JSON.parse(decodeText(bytes, { fatal: true }));
  } catch (error) {
    throw new InputError(`${name} is damaged: it is not valid JSON (${(error as Error).message}).`);
  }
}

const envelopeSchema = z.looseObject({ format: z.string(), version: z.int().positive() });

/** `name` stands for the file in the errors. */
export function parseDocument<Kind extends DocumentKind>(kind: Kind, bytes: Uint8Array, name: string): Document<Kind> {
  const envelope = envelopeSchema.safeParse(decodeJson(bytes, name));
  if (!envelope.success || envelope.data.format !== `idlewave ${kind}`)
    throw new InputError(`${name} is not an idlewave ${kind} file.`);
  const { format: _, version, ...content } = envelope.data;
  if (version > USER_DATA_VERSION)
    throw new NewerDocumentError(`${name} was written by a newer idlewave; update idlewave to use it.`);
  const { data, error } = schemas[kind].safeParse(content);
  if (error)
    throw new InputError(`${name} is damaged: “${error.issues[0].path.join('.')}” has a value that it cannot have.`);
  return data as Document<Kind>;
}
