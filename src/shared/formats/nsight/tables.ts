import { DamagedDatabase, type Database } from '../format';
import type { ProfiledFile } from '../gpu/profiled-file';

/** By the name that a row gives it: an SQL expression over one column. It gives a number, unless it is text or bytes. */
type Columns = Record<string, string | { text: string } | { bytes: string }>;

/** Numbers may be null too, which the callers that care test for. */
export type Row<Wanted extends Columns> = {
  [Name in keyof Wanted]: Wanted[Name] extends string
    ? number
    : (Wanted[Name] extends { text: string } ? string : Uint8Array) | null;
};

/** Of a global id, bits 0 to 23 are the thread, the next 24 the process, and the rest the machine. */
export const pidIn = (column: string): string => `${column} >> 24 & 0xffffff`;
export const ofThread = { pid: pidIn('globalTid'), tid: 'globalTid & 0xffffff' };
export const times = { start: 'start', end: 'end' };

/**
 * The tables of one export. Which tables and columns exist depends on the version and on what was recorded.
 *
 * An export also holds the job's environment, its command lines and its output, with any secrets in them. So no table
 * is read whole, and a string is looked up only when an event names it.
 */
export class Tables {
  private readonly strings = new Map<number, string>();

  constructor(
    private readonly database: Database,
    readonly file: ProfiledFile,
  ) {}

  has(table: string): boolean {
    return this.columnsOf(table).size > 0;
  }

  string(id: number | null): string {
    if (id === null) return '';
    if (!this.strings.has(id)) {
      const [row] = this.query<{ text: string | null }>(
        'SELECT CAST(value AS TEXT) AS text FROM StringIds WHERE id = ?',
        'StringIds',
        id,
      );
      this.strings.set(id, row?.text ?? '');
    }
    return this.strings.get(id) as string;
  }

  /** No rows if the table is missing, and null for a column that is. */
  rows<Wanted extends Columns>(table: string, columns: Wanted): Iterable<Row<Wanted>> {
    return this.has(table) ? this.query(this.selection(table, columns), table) : [];
  }

  /** The rows of several tables by the column `start`, and at equal times in their tables' own order. */
  rowsInTimeOrder<Wanted extends Columns>(tables: string[], columns: Wanted): Iterable<Row<Wanted>> {
    const parts = tables
      .filter((table) => this.has(table))
      .map((table) => this.selection(table, { ...columns, row: 'rowid' }));
    return parts.length > 0 ? this.query(`${parts.join(' UNION ALL ')} ORDER BY start, "row"`, tables[0]) : [];
  }

  private selection(table: string, columns: Columns): string {
    const present = this.columnsOf(table).add('rowid');
    const parts = Object.entries(columns).map(([name, wanted]) => {
      const [sql, type] =
        typeof wanted === 'string'
          ? [wanted, 'REAL']
          : 'text' in wanted
            ? [wanted.text, 'TEXT']
            : [wanted.bytes, 'BLOB'];
      const [column] = sql.split(' ');
      return `${present.has(column) ? `CAST(${sql.replace(column, `"${column}"`)} AS ${type})` : 'NULL'} AS "${name}"`;
    });
    return `SELECT ${parts.join(', ')} FROM ${table}`;
  }

  /** A view could run any query, for any time, so only a real table counts. */
  private columnsOf(table: string): Set<string> {
    const sql = `SELECT columns.name FROM pragma_table_list(?1) AS tables, pragma_table_info(?1) AS columns WHERE tables.type = 'table'`;
    return new Set(Array.from(this.query<{ name: string }>(sql, table, table), ({ name }) => name));
  }

  /** The rows before any damage. */
  private *query<Result>(sql: string, table: string, value?: number | string): Generator<Result> {
    try {
      yield* this.database.rows<Result>(sql, value);
    } catch (error) {
      if (!(error instanceof DamagedDatabase)) throw error;
      this.file.unsorted.defect('damagedRecord', `${table} of ${this.file.name}`);
    }
  }
}
