import type { SceneRequest } from '../../../shared/scene/scene';

/**
 * How long a picture waits for its parts before coarser ones stand in. Meanwhile the last one is shown, stretched. It
 * waits several times as long as it takes to paint, and longest where the stretched one leaves no gap.
 */
const PATIENCE = { leastMs: 90, paints: 2, paintsWithoutGap: 6 };
/** The overlays of a view arrive one by one, and painting each would take a core from the analysis. */
const PAINTS_BETWEEN_PARTIAL = 15;
/** A costly picture is not begun while the view moves more often than this. */
const REST_MS = 60;
const LAST_BLOCKS_MS = 600;
/** A busy machine must not make the timeline wait without end. */
const MOST_PAINT_MS = 400;

/** How long pictures wait, so that painting never starves loading. Each answer is in milliseconds from now. */
export class Pace {
  /** The request of the last picture, if every row had its calls. */
  private drawn: SceneRequest | null = null;
  private drawnAt = 0;
  private paintMs = 0;
  private restsAt = 0;
  private deadline: number | undefined;

  noteMove(): void {
    if (this.paintMs > REST_MS / 2) this.restsAt = performance.now() + REST_MS;
  }

  notePicture(drawn: SceneRequest | null, paintMs = this.paintMs): void {
    this.drawn = drawn;
    this.drawnAt = performance.now();
    this.paintMs = Math.min(MOST_PAINT_MS, paintMs);
    this.deadline = undefined;
  }

  /** The last blocks' tiles are about to come, and a picture without them would only delay the first whole one. */
  noteIndexed(): void {
    this.deadline = performance.now() + LAST_BLOCKS_MS;
  }

  /** Whether the last picture, stretched, leaves no gap. */
  covers({ view: { range } }: SceneRequest): boolean {
    const drawn = this.drawn?.view.range;
    return drawn !== undefined && drawn.from <= range.from && drawn.to >= range.to;
  }

  /** Before anything is loaded. */
  forRest(request: SceneRequest): number {
    return Math.min(this.restsAt - performance.now(), this.forParts(request));
  }

  /** It counts from the first call since the last picture. */
  forParts(request: SceneRequest): number {
    const paints = this.covers(request) ? PATIENCE.paintsWithoutGap : PATIENCE.paints;
    this.deadline ??= performance.now() + Math.max(PATIENCE.leastMs, paints * this.paintMs);
    return this.deadline - performance.now();
  }

  /** Before a view is painted again although it still lacks something. */
  forRepeat(request: SceneRequest): number {
    return request === this.drawn ? this.drawnAt + PAINTS_BETWEEN_PARTIAL * this.paintMs - performance.now() : 0;
  }
}
