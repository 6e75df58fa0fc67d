import type { BlockInfo, Manifest, Outline, SkimInfo } from '../../../shared/index/manifest';
import type { TraceIdentity } from '../../../shared/rpc/protocol';
import type { Overview } from '../../../shared/scene/overview';
import type { Scene, SceneRequest } from '../../../shared/scene/scene';
import type { View } from '../../../shared/view/view';

export interface Picture {
  scene: Scene;
  /** The size that it was drawn for, in CSS pixels. */
  width: number;
  height: number;
  /** The trace is skimmed or indexed, and every row has its calls. */
  isWhole: boolean;
  /** Nothing that it should show is still on its way. */
  isFinal: boolean;
  /** A sharper one will follow. */
  isCoarse: boolean;
}

/** Posted beside the calls below, so that the pixels can be handed over without a copy. */
export type Drawn = { picture?: Picture; overview?: Overview };

export interface WorkerService {
  /** Returns the manifest if the trace was indexed before. */
  open(identity: TraceIdentity): Promise<Manifest | null>;
  setOutline(outline: Outline): void;
  addSkim(index: number, skim: SkimInfo): void;
  addBlock(index: number, block: BlockInfo): void;
  setManifest(manifest: Manifest): void;
  /** Both hold only what changed. */
  show(request: Partial<SceneRequest>, view: Partial<View>): void;
  /** Writes what was looked at to IndexedDB, and with `ahead` what the first zooms will read too. */
  store(ahead: boolean): Promise<void>;
  /** An answer that the window has stored for itself. Undefined if there is none. */
  recall(key: string): Promise<unknown>;
  remember(key: string, answer: unknown): void;
}

export interface WindowService {
  warn(message: string): void;
}
