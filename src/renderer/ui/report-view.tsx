// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of a report have no identity but their place

import { type Block, type Blocks, type Entry, presentIn } from '../../shared/report/report';
import { layOutColumns, type Table } from '../../shared/report/table';
import { Facts } from './controls';
import { CellValue } from './table-column';

/** A short table that takes only the room it needs. One that fills its panel, sorts and exports is a `DataTable`. */
export function PlainTable<Row>({ label, rows, columns }: Table<Row>) {
  const laidOut = layOutColumns(columns, rows);
  const cellsOf = (row: Row) =>
    laidOut.map((column) => {
      const bar = column.barOf(row);
      const place = bar && { marginLeft: `${100 * bar.start}%`, width: `${100 * bar.length}%` };
      return (
        <td key={column.title} className={column.unit && 'numeric'}>
          <div>
            <CellValue column={column} row={row} />
            {column.bar && (
              <span className="gauge">{place && <i style={{ ...place, background: column.colour?.(row) }} />}</span>
            )}
          </div>
        </td>
      );
    });
  return (
    <table className="plain-table" aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title, hint, unit, bar }) => (
            <th key={title} title={hint} className={unit && (bar ? 'numeric before-gauge' : 'numeric')}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>{cellsOf(row)}</tr>
        ))}
      </tbody>
    </table>
  );
}

function EntryView({ title, number, tone, aside, blocks }: Entry) {
  return (
    <li value={number}>
      <strong className={tone}>{title}</strong> <span className="faint">{aside}</span>
      <BlocksView blocks={blocks} />
    </li>
  );
}

function BlockView({ block }: { block: Block }) {
  switch (block.kind) {
    case 'text':
      return <p className={block.style}>{block.text}</p>;
    case 'facts':
      return <Facts facts={block.facts} />;
    case 'table':
      return <PlainTable {...block.table} />;
    case 'list':
      return (
        <ol className="report-list">
          {block.entries.map((entry, at) => (
            <EntryView key={at} {...entry} />
          ))}
        </ol>
      );
    case 'folded':
      return (
        <details>
          <summary>{block.summary}</summary>
          <BlocksView blocks={block.blocks} />
        </details>
      );
    // The window has its own timeline.
    case 'figure':
      return null;
  }
}

/** The blocks of a report's section, for a scrolling panel. */
export function BlocksView({ blocks }: { blocks: Blocks }) {
  return presentIn(blocks).map((block, at) => <BlockView key={at} block={block} />);
}
