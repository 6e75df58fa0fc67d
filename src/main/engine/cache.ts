import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import type { CachedTrace } from '../../shared/rpc/services';
import { hasCode, isRefusedWrite } from '../disk/disk-files';
import { isIndexFolder } from './index-folder';

// CACHE/ID/about.json          whose it is; written at each opening
//          index@HOST@PID@N/   an index, whole once it has a manifest
//          layer-HASH          stored layers

const ABOUT = 'about.json';
const ID = /^[0-9a-f]{32}$/;
const DAY = 86_400_000;
const DEFAULT_LIMIT_GIB = 16;

export function defaultCacheFolder(): string {
  return process.env.IDLEWAVE_CACHE || join(envPaths('idlewave', { suffix: '' }).cache, 'traces');
}

export function defaultCacheLimit(): number {
  return (Number(process.env.IDLEWAVE_CACHE_GIB) || DEFAULT_LIMIT_GIB) * 2 ** 30;
}

/** Other processes use the cache too, and it may be full or read-only. None of that may stop a trace from opening. */
function orElse<T>(fallback: T, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (isRefusedWrite(error) || error instanceof SyntaxError) return fallback;
    throw error;
  }
}

const namesIn = (folder: string) => orElse([], () => readdirSync(folder));

export function sizeOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory()
    ? namesIn(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0)
    : (stats?.size ?? 0);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

export function remove(path: string): void {
  orElse(undefined, () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
}

let indexCount = 0;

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
    const folder = join(this.folder, id, ['index', hostname(), process.pid, `${Date.now()}-${indexCount++}`].join('@'));
    orElse(undefined, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
    return folder;
  }

  /** Most recently used first. */
  list(): CachedTrace[] {
    const describe = (id: string): CachedTrace => {
      const about = join(this.folder, id, ABOUT);
      const identity = orElse({ path: '', name: id }, () => JSON.parse(readFileSync(about, 'utf8')));
      const lastUsed =
        statSync(existsSync(about) ? about : join(this.folder, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      return { ...identity, id, bytes: sizeOf(join(this.folder, id)), lastUsed };
    };
    return this.ids()
      .map(describe)
      .sort((a, b) => b.lastUsed - a.lastUsed);
  }

  free(id: string): void {
    if (ID.test(id)) remove(join(this.folder, id));
  }

  /** Removes what killed processes left, then the oldest traces beyond the limit. */
  tidy(inUse: Set<string>): void {
    for (const index of this.ids().flatMap((id) => this.indexesOf(id))) {
      if (!isIndexFolder(index) && isAbandoned(index)) remove(index);
    }
    const traces = this.list();
    let total = traces.reduce((sum, { bytes }) => sum + bytes, 0);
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
    return namesIn(join(this.folder, id))
      .filter((name) => name.startsWith('index@'))
      .map((name) => join(this.folder, id, name));
  }
}

/** A cluster's nodes share the cache, and only its age tells that another node's process has gone. */
function isAbandoned(index: string): boolean {
  const [host, pid, started] = index.split('@').slice(-3);
  return host === hostname() ? !isRunning(Number(pid)) : Date.now() - Number.parseInt(started, 10) > DAY;
}
