import { createBirpc } from 'birpc';
import type { Outline } from '../../../shared/index/manifest';
import type { SceneRequest } from '../../../shared/scene/scene';
import { SceneSource } from '../../../shared/scene/source';
import { ChunkStore } from './chunk-store';
import { EngineChannel } from './engine-channel';
import { KeptPicture } from './kept-picture';
import { Loader } from './loader';
import { Painter } from './painter';
import type { WindowService, WorkerService } from './service';
import { database } from './stored-traces';

// While the engine looks at the files. A failure shows with the first use.
database.open().catch(() => {});

let provideStore: (store: ChunkStore) => void;
const storing = new Promise<ChunkStore>((resolve) => {
  provideStore = resolve;
});
const kept = storing.then(KeptPicture.of);
const engine = new EngineChannel();
let source: SceneSource | undefined;
let painter: Painter | undefined;
let request: SceneRequest | undefined;
let hasStoredManifest = false;

function setOutline(outline: Outline): void {
  if (source) return;
  source = new SceneSource(outline, (need) => loader.peek(need));
  painter = new Painter(source, loader, kept, (drawn, transfer) => postMessage({ drawn }, { transfer }));
  if (request) painter.show(request);
}

const service: WorkerService = {
  async open(identity) {
    const store = new ChunkStore(identity, (message) => window.warn(message));
    provideStore(store);
    const stored = await store.readManifest();
    hasStoredManifest = stored !== null;
    return stored;
  },
  setOutline,
  addSkim(index, skim) {
    if (source) source.skims[index] = skim;
    if (source?.isSkimmed) painter?.finishSkim();
    else painter?.refresh(false);
  },
  addBlock(index, block) {
    source?.addBlocks([block], index);
    painter?.refresh(false);
  },
  setManifest(whole) {
    setOutline(whole);
    source?.addBlocks(whole.blocks);
    painter?.finishIndex();
    if (!hasStoredManifest) storing.then((store) => store.writeManifest(whole));
  },
  show(changes, view) {
    request = { ...request, ...changes, view: { ...request?.view, ...view } } as SceneRequest;
    painter?.show(request);
  },
  async store(ahead) {
    await Promise.all([loader.storeLoaded(), ahead && painter?.fill()]);
    loader.keepsAll = false;
    await loader.storeLoaded();
  },
  recall: async (key) => (await storing).read(key),
  remember: async (key, answer) => (await storing).write(new Map([[key, answer]])),
};

const window = createBirpc<WindowService, WorkerService>(service, {
  post: (message) => postMessage(message),
  on: (receive) =>
    addEventListener('message', ({ data, ports }) =>
      data.connect ? engine.connect(ports[0], data.connect) : receive(data),
    ),
  timeout: -1,
});
const loader = new Loader(
  engine,
  storing,
  (isLaneDone) => painter?.refresh(isLaneDone),
  (message) => window.warn(message),
);
