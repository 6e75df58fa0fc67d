import { appendFileSync, existsSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { DamagedDatabase, type Database, type Files, isGzip, readHead } from '../../shared/formats/format';

/** False on Windows without the right to make links, and on file systems that have none. */
function link(path: string, to: string): boolean {
  try {
    symlinkSync(resolve(path), to);
  } catch {}
  return existsSync(to);
}

async function copy(files: Files, path: string, to: string): Promise<void> {
  writeFileSync(to, '');
  for await (const { bytes } of files.stream(path, () => {})) appendFileSync(to, bytes);
}

/** The header gives the size of a page, in which 1 stands for 65,536, and the number of pages. */
function statedSize(header: Buffer): number {
  return header.length < 32
    ? Infinity
    : (header.readUInt16BE(16) === 1 ? 65536 : header.readUInt16BE(16)) * header.readUInt32BE(28);
}

const explained = (error: unknown) =>
  error instanceof sqlite.SQLite3Error ? new DamagedDatabase(error.message) : error;

/** Even a reader's lock is a new entry beside the database. So that is opened under another name, in `scratch`. */
export async function openDatabase(files: Files, path: string, scratch: string): Promise<Database> {
  const folder = mkdtempSync(join(scratch, 'database-'));
  const alias = join(folder, 'alias');
  if (isGzip(readHead(files, path, 2)) || !link(path, alias)) await copy(files, path, alias);
  const database = new sqlite.Database(alias, { readOnly: true });
  // Files with a write-ahead log need the first. The second lets SQLite read what is left of a file that is cut short.
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA writable_schema = ON');
  return {
    isCut: statSync(alias).size < statedSize(Buffer.from(readHead(files, alias, 32))),
    *rows<Row>(sql: string, value?: number | string) {
      try {
        const statement = database.prepare(sql);
        try {
          yield* statement.iterate(value) as Iterable<Row>;
        } finally {
          statement.finalize();
        }
      } catch (error) {
        throw explained(error);
      }
    },
    close() {
      database.close();
      rmSync(folder, { recursive: true });
    },
  };
}
