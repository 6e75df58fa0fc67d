import { mkdir, readFile, rename, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { InputError } from '../../shared/base/input-error';
import {
  type Document,
  type DocumentKind,
  emptyDocument,
  formatDocument,
  LARGEST_VIEW_FILE,
  NewerDocumentError,
  parseDocument,
} from '../../shared/user-data/documents';
import type { Stored } from '../../shared/user-data/service';
import { parseViewFile, type ViewFile } from '../../shared/user-data/view-file';
import { replaceFile } from '../disk/write-atomically';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './data-folder';

/** The lock keeps processes apart, but would let this one's changes overtake each other. */
let lastChange: Promise<unknown> = Promise.resolve();

async function load<Kind extends DocumentKind>(kind: Kind, path: string) {
  try {
    return { value: parseDocument(kind, await readFile(path), path), fault: null };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { value: emptyDocument(kind), fault: null };
    if (error instanceof InputError) return { value: emptyDocument(kind), fault: error };
    throw error;
  }
}

export async function readDocument<Kind extends DocumentKind>(
  kind: Kind,
  path: string,
): Promise<Stored<Document<Kind>>> {
  await lastChange;
  const { value, fault } = await load(kind, path);
  if (!fault) return { value, problem: null };
  const fate =
    fault instanceof NewerDocumentError ? 'It is left as it is.' : 'It will be kept, renamed, beside a new one.';
  return { value, problem: `${fault.message} ${fate}` };
}

/** A lock left by a crash goes stale, and the retries outlast that. */
const lockOptions = {
  realpath: false,
  stale: 5000,
  retries: { retries: 80, minTimeout: 10, maxTimeout: 200 },
  // By default a lock that went stale during a suspend ends the process. The write is atomic all the same.
  onCompromised() {},
};

async function rewrite<Kind extends DocumentKind>(
  kind: Kind,
  path: string,
  change: (document: Document<Kind>) => Document<Kind>,
) {
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  const release = await lock(path, lockOptions);
  try {
    const { value, fault } = await load(kind, path);
    if (fault instanceof NewerDocumentError) throw fault;
    const changed = change(value);
    const text = formatDocument(kind, changed);
    if (fault) await rename(path, `${path}.damaged-${Date.now()}`);
    await replaceFile(path, text, PRIVATE_FILE);
    return changed;
  } finally {
    await release();
  }
}

/** Reads, changes and atomically replaces a file. A newer one is refused, and a damaged one is set aside. */
export function changeDocument<Kind extends DocumentKind>(
  kind: Kind,
  path: string,
  change: (document: Document<Kind>) => Document<Kind>,
): Promise<Document<Kind>> {
  const changed = lastChange.then(() => rewrite(kind, path, change));
  lastChange = changed.catch(() => {});
  return changed;
}

/** A view that was saved for others. Unlike the user's own files, it has to exist and be sound. */
export async function readViewFile(path: string): Promise<ViewFile> {
  const status = await stat(path).catch(() => null);
  if (!status) throw new InputError(`${path} does not exist; check the path.`);
  if (!status.isFile() || status.size > LARGEST_VIEW_FILE)
    throw new InputError(`${path} is not an idlewave view file.`);
  return parseViewFile(await readFile(path), path);
}
