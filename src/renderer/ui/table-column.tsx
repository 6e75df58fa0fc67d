import type { ReactNode } from 'react';
import type { Cell } from '../../shared/text/csv';
import { formatBytes, formatNumber, formatSeconds, formatShare } from '../../shared/text/format';
import { Name, Swatch } from './controls';

const units = {
  seconds: { format: formatSeconds, suffix: ' (s)' },
  bytes: { format: formatBytes, suffix: ' (bytes)' },
  share: { format: formatShare, suffix: ' (share)' },
  number: { format: formatNumber, suffix: '' },
  /** A rank or a tag: no digit grouping. */
  index: { format: String, suffix: '' },
};

export interface Column<Row> {
  title: string;
  /** What is sorted, filtered and exported. Null is "not available". */
  value(row: Row): Cell;
  /** Makes it a column of numbers, aligned right. */
  unit?: keyof typeof units;
  /** Replaces the formatted value on screen. */
  render?(row: Row): ReactNode;
  /** Draws a bar behind the number, scaled to the column's largest. */
  bar?: boolean;
  /** A CSS colour, for the bar or for a swatch before the text. */
  colour?(row: Row): string;
  /** In pixels. By default numbers are narrow and text shares the rest. */
  width?: number;
  /** The least width of a column that shares the rest. */
  least?: number;
  /** What the column means, as its heading's tooltip. */
  hint?: string;
}

export function exportedTitle<Row>({ title, unit }: Column<Row>): string {
  return unit ? title + units[unit].suffix : title;
}

export function columnTrack<Row>(column: Column<Row>): { least: number; track: string } {
  const { width, unit, bar, title } = column;
  const least = width ?? column.least ?? (unit ? Math.max(bar ? 110 : 72, title.length * 6.5 + 30) : 120);
  const share = width ? 0 : unit ? Number(bar ?? 0) : 3;
  return { least, track: share ? `minmax(${least}px, ${share}fr)` : `${least}px` };
}

export function CellContent<Row>({ column, row, largest }: { column: Column<Row>; row: Row; largest: number }) {
  const value = column.value(row);
  const colour = column.colour?.(row);
  const formatted = () => {
    if (value === null)
      return (
        <span className="faint" title="Not available">
          n/a
        </span>
      );
    if (typeof value === 'string') return <Name>{value}</Name>;
    return <span>{units[column.unit ?? 'number'].format(value)}</span>;
  };
  return (
    <>
      {column.bar && typeof value === 'number' && largest > 0 && (
        <i className="bar" style={{ transform: `scaleX(${Math.abs(value) / largest})`, background: colour }} />
      )}
      {!column.bar && colour && <Swatch colour={colour} />}
      {column.render ? column.render(row) : formatted()}
    </>
  );
}
