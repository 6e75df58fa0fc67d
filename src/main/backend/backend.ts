import { join } from 'node:path';
import { createPeer, remoteService } from '../../shared/rpc/peer';
import type { ViewerService } from '../../shared/rpc/protocol';
import type { CacheService, Services } from '../../shared/rpc/services';
import type { Engine } from '../engine/engine';
import { findRuns } from '../engine/find-runs';
import { createUserData, type UserDataOptions } from '../user-data/user-data';
import { createEngine, defaultDataFolder } from './create-engine';

/** What stands behind the windows: in the desktop app's utility process, or in `idlewave serve`. */
export interface Backend extends Omit<Services, 'engine'> {
  engine: Engine;
}

export interface BackendOptions extends Pick<UserDataOptions, 'mayRead'> {
  /** A folder of the user's choice for all that is stored. */
  profileFolder?: string;
}

export function createBackend({ profileFolder, mayRead }: BackendOptions): Backend {
  const dataFolder = profileFolder ? join(profileFolder, 'user-data') : defaultDataFolder();
  const engine = createEngine(profileFolder && join(profileFolder, 'index-cache'), dataFolder);
  return {
    engine,
    userData: createUserData({ folder: dataFolder, mayRead }),
    cache: cacheService(engine, mayRead),
    series: { findRuns: async (path) => findRuns(path) },
  };
}

function cacheService(engine: Engine, mayRead: BackendOptions['mayRead'] = () => true): CacheService {
  const cachedTraces = async () => {
    const cache = engine.cachedTraces();
    return { ...cache, traces: cache.traces.filter(({ path }) => mayRead(path)) };
  };
  return {
    cachedTraces,
    async freeCachedTrace(id) {
      if ((await cachedTraces()).traces.some((trace) => trace.id === id)) engine.freeCachedTrace(id);
    },
  };
}

/** Serves one viewer over any transport. `adapt` lets a transport guard services or add its own. */
export function attachViewer(
  backend: Backend,
  send: (message: Uint8Array) => void,
  adapt: (services: Services) => Services = (services) => services,
) {
  const viewer = remoteService<ViewerService>((method, parameters) => peer.notify('viewer', method, parameters));
  const engine = backend.engine.connect(viewer);
  const peer = createPeer(adapt({ ...backend, engine }), send);
  return {
    receive: peer.receive,
    detach() {
      peer.close(new Error('The viewer has left.'));
      engine.dispose();
    },
  };
}
