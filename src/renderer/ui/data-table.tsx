import { Copy, Download } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { type Column, exportedTitle, type Table } from '../../shared/report/table';
import { type Cell, toTsv } from '../../shared/text/csv';
import { formatCount } from '../../shared/text/format';
import { attempt, host, notify } from '../store/app-store';
import { IconButton, PanelBar } from './controls';
import { csvFile, type RowList } from './csv-file';
import { Empty } from './empty';
import { type Sort, TableGrid } from './table-grid';
import { type Arrangement, arrangeRows, type Line, type RowKey } from './table-rows';
import { usePanelState } from './use-panel-state';

export type { Column };

/** Keep `columns` stable (a constant, or `useMemo`) where there are many rows. */
interface DataTableProps<Row> extends Omit<Table<Row>, 'empty'> {
  /** Why there are no rows. */
  empty: ReactNode;
  /** Keeps a row selected and expanded when the data changes. A tree needs it. */
  rowKey?(row: Row): RowKey;
  /** Makes it a tree. */
  childrenOf?(row: Row): readonly Row[];
  /** How many levels of a tree start expanded. */
  expandedDepth?: number;
  /** The title of the column that is sorted at first. Without it, rows keep their order. */
  sortBy?: string;
  /** For rows that are sorted elsewhere, since there may be too many to hold. */
  source?: {
    sort: Sort;
    onSort(sort: Sort): void;
    /** Null if `rows` are all. Otherwise the export uses it, and there is no filter, which would see only a part. */
    fetchAll: (() => Promise<RowList<Row>>) | null;
  };
  /** Also called on Enter. */
  onRowClick?(row: Row): void;
  /** Controls for the bar above the table. */
  children?: ReactNode;
}

const NO_KEYS: RowKey[] = [];
const byPosition = (_: unknown, position: number) => position;

/** A table or tree of any length that fills its panel. It sorts, filters, copies and exports. */
export function DataTable<Row>(props: DataTableProps<Row>) {
  const { label, rows, columns, rowKey, childrenOf, expandedDepth = 1, sortBy, source } = props;
  const ownSort = usePanelState<Sort | null>(`${label} sort`, null);
  const [chosenSort, setSort] = source ? [source.sort, source.onSort] : ownSort;
  const fetchAll = source?.fetchAll;
  const [filterText, setFilterText] = usePanelState(`${label} filter`, '');
  const [toggledKeys, setToggled] = usePanelState(`${label} toggled`, NO_KEYS);
  const toggled = useMemo(() => new Set(toggledKeys), [toggledKeys]);
  const filter = useDeferredValue(fetchAll ? '' : filterText.trim().toLowerCase());

  const sortColumn = columns.find((column) => column.title === (chosenSort?.title ?? sortBy));
  const descending = chosenSort?.descending ?? startsDescending(sortColumn);
  const arrangement = useMemo((): Arrangement<Row> => {
    const searched = columns.filter(({ unit }) => !unit || unit === 'index');
    const matches = (row: Row) => searched.some(({ value }) => `${value(row) ?? ''}`.toLowerCase().includes(filter));
    return {
      keyOf: rowKey ?? byPosition,
      childrenOf,
      sort: sortColumn ? { value: sortColumn.value, descending } : null,
      matches: filter ? matches : null,
      isExpanded: (key, depth) => depth < expandedDepth !== toggled.has(key),
    };
  }, [columns, rowKey, childrenOf, sortColumn, descending, filter, expandedDepth, toggled]);
  const lines = useMemo(() => arrangeRows(rows, arrangement), [rows, arrangement]);

  const cellsOf = (row: Row) => columns.map((column) => column.value(row));
  const heading = [...(childrenOf ? ['Depth'] : []), ...columns.map(exportedTitle)];
  const allLines = () => arrangeRows(rows, { ...arrangement, isExpanded: () => true });
  const cellsOfLine = ({ row, depth }: Line<Row>) => (childrenOf ? [depth, ...cellsOf(row)] : cellsOf(row));
  const copy = (cells: Cell[][], count: number) =>
    attempt(async () => {
      await navigator.clipboard.writeText(toTsv(cells));
      notify(`Copied ${formatCount(count, 'row')}.`);
    });
  const copyAll = () => {
    const cells = [heading, ...allLines().map(cellsOfLine)];
    copy(cells, cells.length - 1);
  };
  const save = () =>
    attempt(async () => {
      if (fetchAll) notify('Exporting all rows. Millions of them can take a minute.');
      const file = fetchAll ? csvFile(heading, await fetchAll(), cellsOf) : csvFile(heading, allLines(), cellsOfLine);
      await host.saveFile(`${label}.csv`, await file);
    });

  return (
    <div className="fill">
      <PanelBar>
        {props.children}
        <span className="table-tools">
          {!fetchAll && (
            <input
              type="search"
              className="table-filter"
              placeholder="Filter"
              aria-label={`Filter ${label}`}
              value={filterText}
              onChange={(event) => setFilterText(event.target.value)}
            />
          )}
          <IconButton icon={Copy} label="Copy table" disabled={lines.length === 0} onClick={copyAll} />
          <IconButton icon={Download} label="Export as CSV" disabled={lines.length === 0} onClick={save} />
        </span>
      </PanelBar>
      {lines.length === 0 ? (
        <Empty>{rows.length === 0 ? props.empty : `No row contains “${filterText.trim()}”.`}</Empty>
      ) : (
        <TableGrid
          label={label}
          lines={lines}
          columns={columns}
          isTree={childrenOf !== undefined}
          sort={sortColumn ? { title: sortColumn.title, descending } : null}
          onSort={(column) =>
            setSort({ title: column.title, descending: column === sortColumn ? !descending : startsDescending(column) })
          }
          onToggle={(key) => {
            const next = new Set(toggled);
            if (!next.delete(key)) next.add(key);
            setToggled([...next]);
          }}
          onActivate={props.onRowClick}
          onCopy={(row) => copy([cellsOf(row)], 1)}
        />
      )}
    </div>
  );
}

function startsDescending<Row>(column?: Column<Row>): boolean {
  return column?.unit !== undefined && column.unit !== 'index';
}
