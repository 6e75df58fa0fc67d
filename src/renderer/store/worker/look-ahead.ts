import type { Composer } from '../../../shared/scene/composer';
import type { SceneRequest } from '../../../shared/scene/scene';
import type { Need } from '../../../shared/scene/source';
import type { TimeRange } from '../../../shared/trace/definitions';
import { isFleeting } from './loader';

/** The whole run and its halves. Any zoom leads through them, and each further level would double the bytes. */
const PARTS = [1, 2];

function partsOf({ from, to }: TimeRange, count: number): TimeRange[] {
  const span = (to - from) / count;
  return Array.from({ length: count }, (_, part) => ({ from: from + part * span, to: from + (part + 1) * span }));
}

/** Half a view to each side, as far as the run goes. */
function besides({ from, to }: TimeRange, whole: TimeRange): TimeRange[] {
  const half = (to - from) / 2;
  return [Math.min(half, Math.max(0, whole.to - to)), -Math.min(half, Math.max(0, from - whole.from))]
    .filter((by) => by !== 0)
    .map((by) => ({ from: from + by, to: to + by }));
}

/** The views that are likely to come next. What they need is found by planning them, so nothing else is loaded. */
export class LookAhead {
  private near: TimeRange[] = [];
  private far: TimeRange[] = [];
  private onFilled: (() => void)[] = [];

  constructor(private readonly composer: Composer) {}

  moveTo(range: TimeRange, whole: TimeRange): void {
    this.near = besides(range, whole);
  }

  /** Adds the first zooms into a range. Resolves when they are loaded. */
  fill(range: TimeRange): Promise<void> {
    this.far = PARTS.flatMap((count) => partsOf(range, count));
    return new Promise((resolve) => this.onFilled.push(resolve));
  }

  /** What the next of those views lacks. Nothing if all are loaded. */
  missing(request: SceneRequest): Need[] {
    for (const ranges of [this.near, this.far]) {
      for (; ranges.length > 0; ranges.shift()) {
        const missing = this.composer.missingFor({ ...request, view: { ...request.view, range: ranges[0] } });
        const needs = missing.filter((need) => !isFleeting(need));
        if (needs.length > 0) return needs;
      }
    }
    for (const resolve of this.onFilled.splice(0)) resolve();
    return [];
  }
}
