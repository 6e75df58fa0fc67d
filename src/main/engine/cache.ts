import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import envPaths from 'env-paths';
import { sumOf } from '../../shared/base/lists';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { CachedTrace } from '../../shared/rpc/services';
import { namesIn, orElse, remove, removeIfEmpty, sizeOf } from '../disk/housekeeping';
import { hasEnded, newProcessTag, tagIn } from '../disk/process-tag';
import { isIndexFolder, isLayerFile } from './index-folder';

// CACHE/ID/about.json   whose it is; written at each opening
//          index@TAG/   an index, whole once it has a manifest
//          layer-HASH   stored layers
//
// The user may point the cache at any folder, so nothing else in it is counted or removed.

const ABOUT = 'about.json';
const INDEX = 'index@';
const ID = /^[0-9a-f]{32}$/;
const DEFAULT_LIMIT_GIB = 16;

export function defaultCacheFolder(): string {
  return process.env.IDLEWAVE_CACHE || join(envPaths('idlewave', { suffix: '' }).cache, 'traces');
}

export function defaultCacheLimit(): number {
  return (Number(process.env.IDLEWAVE_CACHE_GIB) || DEFAULT_LIMIT_GIB) * 2 ** 30;
}

/** Indexes and stored layers on disk, bounded in size and evicted least recently used. */
export class Cache {
  constructor(
    readonly folder: string,
    readonly limit: number,
  ) {}

  /** The trace's folder, marked as just used. */
  enter(identity: TraceIdentity): string {
    const folder = join(this.folder, identity.id);
    orElse(undefined, () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, ABOUT), JSON.stringify(identity));
    });
    return folder;
  }

  wholeIndexOf(id: string): string | null {
    return this.indexesOf(id).find(isIndexFolder) ?? null;
  }

  /** A place for a new index. Two processes may index one trace at once, so each has its own. */
  newIndexOf(id: string): string {
    const folder = join(this.folder, id, INDEX + newProcessTag());
    orElse(undefined, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
    return folder;
  }

  /** Most recently used first. */
  list(): CachedTrace[] {
    const describe = (id: string): CachedTrace[] => {
      const paths = this.pathsOf(id);
      if (paths.length === 0) return [];
      const lastUsed = orElse(0, () => statSync(join(this.folder, id, ABOUT)).mtimeMs);
      return [{ path: '', name: id, ...this.identityOf(id), id, bytes: sumOf(paths, sizeOf), lastUsed }];
    };
    return this.ids()
      .flatMap(describe)
      .sort((a, b) => b.lastUsed - a.lastUsed);
  }

  free(id: string): void {
    const paths = ID.test(id) ? this.pathsOf(id) : [];
    paths.forEach(remove);
    if (paths.length > 0) removeIfEmpty(join(this.folder, id));
  }

  /** Removes what killed processes left, then the oldest traces beyond the limit. */
  tidy(inUse: Set<string>): void {
    for (const index of this.ids().flatMap((id) => this.indexesOf(id))) {
      if (!isIndexFolder(index) && hasEnded(basename(index).slice(INDEX.length))) remove(index);
    }
    const traces = this.list();
    let total = sumOf(traces, ({ bytes }) => bytes);
    for (const { id, bytes } of traces.reverse()) {
      if (total <= this.limit || inUse.has(id)) continue;
      this.free(id);
      total -= bytes;
    }
  }

  private ids(): string[] {
    return namesIn(this.folder).filter((name) => ID.test(name));
  }

  private indexesOf(id: string): string[] {
    return this.pathsNamed(id, (name) => tagIn(name, INDEX) !== null);
  }

  /** What idlewave wrote for a trace. Other programs name folders by hashes too; those have none of it. */
  private pathsOf(id: string): string[] {
    const indexes = this.indexesOf(id);
    if (indexes.length === 0 && !this.identityOf(id)) return [];
    return [...this.pathsNamed(id, isLayerFile), ...indexes, join(this.folder, id, ABOUT)];
  }

  private pathsNamed(id: string, fits: (name: string) => boolean): string[] {
    return namesIn(join(this.folder, id))
      .filter(fits)
      .map((name) => join(this.folder, id, name));
  }

  /** Null unless the folder holds just what `enter` writes. */
  private identityOf(id: string): TraceIdentity | null {
    try {
      const about = JSON.parse(readFileSync(join(this.folder, id, ABOUT), 'utf8'));
      return about.id === id && Object.keys(about).sort().join() === 'id,name,path' ? about : null;
    } catch {
      return null;
    }
  }
}
