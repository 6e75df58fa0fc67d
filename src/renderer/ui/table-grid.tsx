// biome-ignore-all lint/a11y/useSemanticElements: virtual rows are positioned by hand, which table elements resist
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys for its rows

import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, useId, useMemo, useRef, useState } from 'react';
import { sumOf } from '../../shared/base/lists';
import { clamp } from '../../shared/base/numbers';
import { type Column, layOutColumns } from '../../shared/report/table';
import { CellBar, CellValue, columnTrack } from './table-column';
import type { Line, RowKey } from './table-rows';

export interface Sort {
  title: string;
  descending: boolean;
}

interface TableGridProps<Row> {
  label: string;
  lines: Line<Row>[];
  columns: readonly Column<Row>[];
  isTree: boolean;
  sort: Sort | null;
  onSort(column: Column<Row>): void;
  onToggle(key: RowKey): void;
  onActivate?(row: Row): void;
  onCopy(row: Row): void;
}

const ROW_HEIGHT = 22;
const INDENT = 12;
const DEEPEST_INDENT = 24;

/** The part of a `DataTable` that is in sight, and its keys. */
export function TableGrid<Row>(props: TableGridProps<Row>) {
  const { label, lines, columns, isTree, sort, onSort, onToggle, onActivate, onCopy } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [activeKey, setActiveKey] = useState<RowKey | null>(null);
  const active = useMemo(() => lines.findIndex((line) => line.key === activeKey), [lines, activeKey]);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 6,
  });
  const laidOut = useMemo(() => {
    const rows = lines.map(({ row }) => row);
    return layOutColumns(columns, rows);
  }, [lines, columns]);
  const tracks = columns.map(columnTrack);
  const gridTemplateColumns = tracks.map(({ track }) => track).join(' ');

  const moveTo = (index: number) => {
    const target = clamp(index, 0, lines.length - 1);
    setActiveKey(lines[target].key);
    virtualizer.scrollToIndex(target);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || event.altKey) return;
    const line: Line<Row> | undefined = lines[active];
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
    const parent = () => lines.findLastIndex((other, index) => index < active && other.depth < (line?.depth ?? 0));
    const actions: Record<string, (() => void) | false | undefined> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      PageDown: () => moveTo(active + page),
      PageUp: () => moveTo(active - page),
      Home: () => moveTo(0),
      End: () => moveTo(lines.length - 1),
      ArrowRight: isTree && line && (() => (line.expanded === false ? onToggle(line.key) : moveTo(active + 1))),
      ArrowLeft: isTree && line && (() => (line.expanded ? onToggle(line.key) : line.depth > 0 && moveTo(parent()))),
      Enter: line && (() => onActivate?.(line.row)),
      c: (event.ctrlKey || event.metaKey) && line && (() => onCopy(line.row)),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <div
      ref={scroller}
      className={onActivate ? 'table clickable' : 'table'}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={lines.length + 1}
      aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize(), minWidth: sumOf(tracks, ({ least }) => least) }}>
        <div className="table-head" role="row" style={{ gridTemplateColumns }}>
          {columns.map((column) => {
            const order = sort?.title !== column.title ? undefined : sort.descending ? 'descending' : 'ascending';
            return (
              <div key={column.title} role="columnheader" aria-sort={order} className={column.unit && 'numeric'}>
                <button type="button" title={column.hint} onClick={() => onSort(column)}>
                  <span className="name">{column.title}</span>
                  {order && (order === 'descending' ? <ArrowDown size={11} /> : <ArrowUp size={11} />)}
                </button>
              </div>
            );
          })}
        </div>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const { row, key, depth, expanded } = lines[index];
          return (
            <div
              key={key}
              id={`${id}-${index}`}
              className="table-row"
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === active}
              aria-expanded={expanded ?? undefined}
              style={{ gridTemplateColumns, top: start }}
              onClick={() => {
                setActiveKey(key);
                onActivate?.(row);
              }}
            >
              {laidOut.map((column, position) => (
                <div key={column.title} role="gridcell" className={column.unit && 'numeric'}>
                  {isTree && position === 0 && (
                    <Twisty depth={depth} expanded={expanded} onToggle={() => onToggle(key)} />
                  )}
                  <CellBar column={column} row={row} />
                  <CellValue column={column} row={row} />
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Twisty({ depth, expanded, onToggle }: { depth: number; expanded: boolean | null; onToggle(): void }) {
  const style = { marginLeft: Math.min(depth, DEEPEST_INDENT) * INDENT };
  if (expanded === null) return <span className="twisty" style={style} />;
  return (
    <button
      type="button"
      className="twisty"
      style={style}
      tabIndex={-1}
      aria-label={expanded ? 'Collapse' : 'Expand'}
      onMouseDown={(event) => event.preventDefault()}
      onClick={(event) => {
        event.stopPropagation();
        onToggle();
      }}
    >
      {expanded ? <ChevronDown size={13} /> : <ChevronRight size={13} />}
    </button>
  );
}
