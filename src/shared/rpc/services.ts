import type { TraceService } from '../protocol';

/** What a viewer can call, in the desktop app and through a server alike. */
export interface Services {
  engine: TraceService;
}

/** What `idlewave serve` was asked to show. */
export interface CatalogueService {
  describe(): Promise<{ examplePath: string; pathsToOpen: string[] }>;
  listTraces(): Promise<string[]>;
}

export interface ServerServices extends Services {
  catalogue: CatalogueService;
}
