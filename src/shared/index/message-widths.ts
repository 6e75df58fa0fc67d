import type { Column } from '../trace/table';
import { type NarrowColumn, narrowColumns, type Rows } from '../trace/tables';
import type { Manifest, MessageWidths } from './manifest';
import { arrayOfWidth, widthFor } from './table-codec';

// Messages take most of the analysis's memory. Indexing notes how many bytes some of their columns really need.

export const leastWidths = (): MessageWidths => ({ peer: 1, communicator: 1, tag: 1, bytes: 1 });

/** For an index that does not say. */
const FULL_WIDTHS: MessageWidths = { peer: 4, communicator: 4, tag: 4, bytes: 8 };

function widthOf(values: Column, rows: number): MessageWidths[NarrowColumn] {
  let magnitudes = 0;
  for (let row = 0; row < rows; row++) {
    const value = values[row] | 0;
    if (value !== values[row]) return 8;
    magnitudes |= value ^ (value >> 31);
  }
  return widthFor(magnitudes);
}

function widen(widths: MessageWidths, name: NarrowColumn, width: MessageWidths[NarrowColumn]): void {
  if (width > widths[name]) widths[name] = width;
}

export function widenFor(widths: MessageWidths, rows: Rows<'sends' | 'receives'>): void {
  for (const name of narrowColumns)
    if (name in rows) widen(widths, name, widthOf((rows as Rows<'sends'>)[name], rows.length));
}

/** Sends and receives get the same, and `peer` fits any rank, so that either can be filled in from the other. */
export function allocateNarrowColumn({ blocks, definitions }: Manifest, name: NarrowColumn, rows: number) {
  const widths = { ...leastWidths(), peer: widthFor(definitions.processes.length) };
  for (const { messageWidths = FULL_WIDTHS } of blocks) widen(widths, name, messageWidths[name]);
  const Type = arrayOfWidth[widths[name]] as new (buffer: SharedArrayBuffer) => Column;
  return new Type(new SharedArrayBuffer(rows * widths[name]));
}
