import { dequal } from 'dequal/lite';
import type { Composer } from '../../../shared/scene/composer';
import type { Overview } from '../../../shared/scene/overview';
import type { SceneRequest } from '../../../shared/scene/scene';
import type { ChunkStore } from './chunk-store';
import type { Picture } from './service';

const KEY = 'picture';
/** A view is saved in seconds, so it comes back a hair off. */
const SAME_WITHIN_PIXELS = 0.05;

interface Kept {
  request: SceneRequest;
  picture: Picture;
  overview: Overview;
}

/** The last view that rested, as it was drawn. A trace reopens on that view, and one record is quicker than its tiles. */
export class KeptPicture {
  private constructor(
    private readonly store: ChunkStore,
    private kept: Kept | undefined,
  ) {}

  static async of(store: ChunkStore): Promise<KeptPicture> {
    return new KeptPicture(store, (await store.read(KEY)) as Kept | undefined);
  }

  /** Undefined if it is of another view. At another size it is not final, but stands in. */
  find(request: SceneRequest): Omit<Kept, 'request'> | undefined {
    if (!this.kept) return undefined;
    const { picture, overview, request: drawn } = this.kept;
    const {
      width,
      height,
      view: { range },
    } = request;
    const shift = Math.abs(range.from - drawn.view.range.from) + Math.abs(range.to - drawn.view.range.to);
    const isSame =
      (shift * width) / (range.to - range.from) < SAME_WITHIN_PIXELS &&
      // A reopened trace has its picture before the engine has given the same hints again.
      dequal(request, { ...drawn, width, height, hints: request.hints && drawn.hints, view: { ...drawn.view, range } });
    const isFinal = width === drawn.width && height === drawn.height;
    return isSame ? { picture: { ...picture, isFinal, scene: { ...picture.scene, range } }, overview } : undefined;
  }

  /** Paints the view as it would reopen, without a selection. */
  keep(shown: SceneRequest, composer: Composer): void {
    const request = { ...shown, selection: null, trail: null, caption: null, reference: null, search: '' };
    if (!request.hints || this.find(request)?.picture.isFinal) return;
    const [plan, overview] = [composer.scene(request), composer.overview(request)];
    if (plan.missing.length + overview.missing.length > 0) return;
    const { width, height } = request;
    const picture = { scene: plan.paint(), width, height, isWhole: true, isFinal: true, isCoarse: false };
    this.kept = { request, picture, overview: overview.paint() };
    this.store.write(new Map([[KEY, this.kept]]));
  }
}
