import type { Table, Tone } from './table';

/** Named values. One that is null is left out. */
export type Facts = Record<string, string | null>;

/** `verbatim` is for a path or a command, which the terminal must not break into lines. */
export type TextStyle = 'strong' | 'muted' | 'advice' | 'warning' | 'verbatim';

/** An entry of a list, such as a finding or a defect of the trace. */
export interface Entry {
  title: string;
  /** Its place in a ranking. */
  number?: number;
  tone?: Tone;
  /** A few words beside the title, such as when it happened. */
  aside?: string;
  blocks: Blocks;
}

/** All text is plain. Each output escapes it in its own way. */
export type Block =
  | { kind: 'text'; text: string; style?: TextStyle }
  | { kind: 'facts'; facts: Facts }
  /** `omitted` counts the rows that were left out. `option` is the command's option that shows more. */
  | { kind: 'table'; table: Table<unknown>; omitted: number; option: string }
  | { kind: 'list'; entries: Entry[] }
  /** What few readers need, such as the symptoms of a finding. A screen shows only `summary` at first. */
  | { kind: 'folded'; summary: string; blocks: Blocks }
  /** The only markup in a report: a drawing of idlewave's own. The terminal leaves it out. */
  | { kind: 'figure'; svg: string; caption: string };

/** A block that does not apply may stay in the list as null, so that `condition && text(…)` works. */
export type Blocks = readonly (Block | null | undefined | false)[];

export interface Section {
  title?: string;
  blocks: Blocks;
}

/** A result, laid out once for all outputs. A section without blocks is left out. */
export type Report = readonly Section[];

export const presentIn = (blocks: Blocks) => blocks.filter((block): block is Block => Boolean(block));

export const shownSections = (report: Report) => report.filter(({ blocks }) => blocks.some(Boolean));

export const shownFacts = (facts: Facts) =>
  Object.entries(facts).filter((fact): fact is [string, string] => fact[1] !== null);

export const text = (words: string | null | undefined | false, style?: TextStyle): Block | null =>
  words ? { kind: 'text', text: words, style } : null;

export const notAvailable = (reason: string) => text(`Not available. ${reason}`, 'muted');

export const facts = (values: Facts): Block => ({ kind: 'facts', facts: values });

export const list = (entries: Entry[]): Block | null => (entries.length > 0 ? { kind: 'list', entries } : null);

export const folded = (summary: string, blocks: Blocks): Block | null =>
  blocks.some(Boolean) ? { kind: 'folded', summary, blocks } : null;

export const figure = (svg: string | null | undefined, caption: string): Block | null =>
  svg ? { kind: 'figure', svg, caption } : null;

/** The first `top` rows of a table, or why it has none. `total` counts rows that were never fetched too. */
export function table<Row>(
  whole: Table<Row>,
  top = Number.POSITIVE_INFINITY,
  { total = whole.rows.length, option = '--top' } = {},
): Block | null {
  const rows = whole.rows.slice(0, top);
  if (rows.length === 0) return text(whole.empty, 'muted');
  return { kind: 'table', table: { ...whole, rows }, omitted: total - rows.length, option };
}
