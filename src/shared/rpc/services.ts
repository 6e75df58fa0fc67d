import type { UserDataService } from '../user-data/service';
import type { TraceIdentity, TraceService } from './protocol';

export interface CachedTrace extends TraceIdentity {
  bytes: number;
  /** Milliseconds since 1970. */
  lastUsed: number;
}

/** The engine's indexes on disk. A server tells only of the traces that it serves. */
export interface CacheService {
  cachedTraces(): Promise<{ folder: string; limit: number; traces: CachedTrace[] }>;
  freeCachedTrace(id: string): Promise<void>;
}

export interface SeriesService {
  /** The runs in a folder that holds several, or else the one at the path. */
  findRuns(path: string): Promise<FoundRuns>;
}

/** What a viewer can call, in the desktop app and through a server alike. */
export interface Services {
  engine: TraceService;
  userData: UserDataService;
  cache: CacheService;
  series: SeriesService;
}

export interface TraceList {
  paths: string[];
  /** False if the folders were too deep or too full to go through. */
  isComplete: boolean;
}

/** What `idlewave serve` was asked to show. */
export interface CatalogueService {
  describe(): Promise<{ examplePath: string; pathsToOpen: string[] }>;
  listTraces(): Promise<TraceList>;
}

export interface ServerServices extends Services {
  catalogue: CatalogueService;
}

export interface FoundRuns {
  runs: string[];
  /** One for each run that is left out, with the reason. */
  warnings: string[];
}
