import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { ReadableStore } from '../../shared/index/directory';
import { type RowStorage, storeInMemory } from '../../shared/index/stored-rows';
import { isRefusedWrite } from '../disk/disk-files';
import { CheckedReader, DAMAGED_INDEX, writeCheckedFile } from './checked-file';

/** Where a trace's layers are stored. */
export interface LayerFolder {
  path: string;
  /** How often they were found damaged and computed again. */
  repairs: number;
}

/** Errors lose their class between threads, so this one is known by its message. */
export const DAMAGED_LAYER = 'A stored result of the analysis is missing or damaged.';

/** Fewer bytes stay in the result of their layer. */
const LEAST_FILE_BYTES = 1 << 16;

export const digestOf = (data: string | Uint8Array) => createHash('sha1').update(data).digest('hex');

function openFile(path: string): ReadableStore {
  const file = new CheckedReader(path);
  return {
    read(offset, length) {
      try {
        return file.read(offset, length);
      } catch (error) {
        throw (error as Error).message === DAMAGED_INDEX ? new Error(DAMAGED_LAYER) : error;
      }
    },
  };
}

/** Keeps rows in files beside the layers, or in memory if the disk refuses them or the job has no `digest`. */
export function rowFiles(folder: LayerFolder, digest?: string): RowStorage {
  let files = 0;
  return {
    keep(bytes) {
      if (!digest || bytes.length < LEAST_FILE_BYTES) return bytes.slice();
      const name = `layer-${digestOf(`${digest} ${files++}`)}`;
      try {
        writeCheckedFile(join(folder.path, name), (store) => store.append(bytes));
        return name;
      } catch (error) {
        if (!isRefusedWrite(error)) throw error;
        return bytes.slice();
      }
    },
    open: (stored) => (typeof stored === 'string' ? openFile(join(folder.path, stored)) : storeInMemory(stored)),
  };
}
