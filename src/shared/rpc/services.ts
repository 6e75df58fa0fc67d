import type { TraceService } from '../protocol';
import type { UserDataService } from '../user-data/service';

/** What a viewer can call, in the desktop app and through a server alike. */
export interface Services {
  engine: TraceService;
  userData: UserDataService;
}

/** What `idlewave serve` was asked to show. */
export interface CatalogueService {
  describe(): Promise<{ examplePath: string; pathsToOpen: string[] }>;
  listTraces(): Promise<string[]>;
}

export interface ServerServices extends Services {
  catalogue: CatalogueService;
}
