import type { Composer, PicturePlan } from '../../../shared/scene/composer';
import type { Overview } from '../../../shared/scene/overview';
import type { SceneRequest } from '../../../shared/scene/scene';

/** The overview does not move with the view, so it is painted only when its inputs change, and once more with the waits. */
export class OverviewPainter {
  private inputs: unknown[] = [];
  private progress: 'none' | 'partial' | 'final' = 'none';

  constructor(
    private readonly composer: Composer,
    private readonly post: (overview: Overview) => void,
  ) {}

  /** Another overview has taken the place of the last. */
  forget(): void {
    this.inputs = [];
  }

  /** Null if nothing is left to do. */
  plan(request: SceneRequest): PicturePlan<void> | null {
    const { view, theme, search } = request;
    const inputs = [theme, search, view.ranks, view.pinned, view.overlays, view.colourBy, view.colours, view.analysis];
    if (inputs.some((input, at) => input !== this.inputs[at])) this.progress = 'none';
    this.inputs = inputs;
    if (this.progress === 'final') return null;
    const { missing, paint } = this.composer.overview(request);
    return {
      missing,
      paint: () => {
        if (missing.some((need) => this.progress === 'partial' || need.kind === 'chunk')) return;
        this.post(paint());
        this.progress = missing.length === 0 ? 'final' : 'partial';
      },
    };
  }
}
