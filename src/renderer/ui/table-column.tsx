import type { ReactNode } from 'react';
import { type Column, cellText, type LaidOutColumn } from '../../shared/report/table';
import { Name, Swatch } from './controls';

declare module '../../shared/report/table' {
  interface Column<Row> {
    /** Replaces the cell's text by elements, in the window alone. */
    render?(row: Row): ReactNode;
  }
}

const INDENT = 12;

export function columnTrack<Row>(column: Column<Row>): { least: number; track: string } {
  const { width, unit, bar, title } = column;
  const least = width ?? column.least ?? (unit ? Math.max(bar ? 110 : 72, title.length * 6.5 + 30) : 120);
  const share = width ? 0 : unit ? Number(bar ?? 0) : 3;
  return { least, track: share ? `minmax(${least}px, ${share}fr)` : `${least}px` };
}

interface CellProps<Row> {
  column: LaidOutColumn<Row>;
  row: Row;
}

function CellText<Row>({ column, row }: CellProps<Row>) {
  const value = column.value(row);
  const text = column.textOf(row);
  if (value === null)
    return (
      <span className="faint" title={column.missing ?? 'Not available'}>
        {text}
      </span>
    );
  return typeof value === 'string' ? (
    <Name title={cellText(column, row)}>{text}</Name>
  ) : (
    <span data-tone={column.tone?.(row)}>{text}</span>
  );
}

/** All of a cell but its bar. */
export function CellValue<Row>({ column, row }: CellProps<Row>) {
  const depth = column.depth?.(row) ?? 0;
  return (
    <>
      {depth > 0 && <span style={{ flex: 'none', width: depth * INDENT }} />}
      {!column.bar && column.colour && <Swatch colour={column.colour(row)} />}
      {column.render ? column.render(row) : <CellText column={column} row={row} />}
    </>
  );
}

/** It lies behind the number, and grows from the right. */
export function CellBar<Row>({ column, row }: CellProps<Row>) {
  const bar = column.barOf(row);
  if (!bar) return null;
  const transform = `translateX(${-100 * bar.start}%) scaleX(${bar.length})`;
  return <i className="bar" style={{ transform, background: column.colour?.(row) }} />;
}
