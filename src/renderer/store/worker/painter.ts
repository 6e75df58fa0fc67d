import { Composer, cellBudgets } from '../../../shared/scene/composer';
import type { SceneRequest } from '../../../shared/scene/scene';
import type { Need, SceneSource } from '../../../shared/scene/source';
import type { TimeRange } from '../../../shared/trace/definitions';
import type { KeptPicture } from './kept-picture';
import type { Loader } from './loader';
import type { Drawn } from './service';

/**
 * How long a picture waits for its parts before coarser ones stand in. Meanwhile the last one is shown, stretched. It
 * waits several times as long as it takes to paint, and longest where the stretched one leaves no gap.
 */
const PATIENCE = { leastMs: 90, paints: 2, paintsWithoutGap: 6 };
/** The overlays of a view arrive one by one, and painting each would take a core from the analysis. */
const PAINTS_BETWEEN_PARTIAL = 15;
/** A costly picture is not begun while the view moves more often than this. */
const REST_MS = 60;
/** A busy machine must not make the timeline wait without end. */
const MOST_PAINT_MS = 150;
const SHARPEN_AFTER_MS = 50;
const KEEP_AFTER_MS = 1500;
/** During indexing pictures grow ever rarer, since each takes a core from it. */
const INDEXING_REFRESH_MS = 700;

const isChunk = (need: Need) => 'chunk' in need;

/** Decides when to paint: at once when all is there, and never so often that loading starves. */
export class Painter {
  isIndexed = false;
  /** Nothing is loaded before it is known, since it may be all that is needed. */
  private kept: KeptPicture | undefined;
  private shownAsKept: SceneRequest | undefined;
  private keepTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly composer: Composer;
  private request: SceneRequest | undefined;
  private timer: { id: ReturnType<typeof setTimeout>; due: number } | undefined;
  private deadline: number | undefined;
  private restsAt = 0;
  /** `range` is null if that picture had holes. */
  private last: { request?: SceneRequest; at: number; paintMs: number; range: TimeRange | null } = {
    at: 0,
    paintMs: 0,
    range: null,
  };
  private isSharpening = false;
  private partialPictures = 0;
  /** Until then, answers take as long as the analysis, and are not worth waiting for. */
  private isAnalysed = false;
  private overview = { inputs: [] as unknown[], isPainted: false, isFinal: false };

  constructor(
    private readonly source: SceneSource,
    private readonly loader: Loader,
    kept: Promise<KeptPicture>,
    private readonly post: (drawn: Drawn, transfer: Transferable[]) => void,
  ) {
    this.composer = new Composer(source);
    kept.then((found) => {
      this.kept = found;
      this.paintWithin(0);
    });
  }

  show(request: SceneRequest): void {
    if (request.view.analysis !== this.request?.view.analysis) {
      this.loader.setOptions(request.view.analysis);
      this.source.lastAnswers.clear();
      this.isAnalysed = false;
    }
    if (request.view.range !== this.request?.view.range && this.last.paintMs > REST_MS / 2)
      this.restsAt = performance.now() + REST_MS;
    clearTimeout(this.keepTimer);
    this.request = request;
    this.isSharpening = false;
    this.paintWithin(0);
  }

  /** There is new data. `isAll` says that no more of its kind is on the way. */
  refresh(isAll: boolean): void {
    if (this.isIndexed) this.paintWithin(isAll ? 0 : 4 * PATIENCE.leastMs);
    else this.paintWithin(PATIENCE.leastMs + Math.min(8, this.partialPictures) * INDEXING_REFRESH_MS);
  }

  private patience({ view: { range } }: SceneRequest): number {
    const { last } = this;
    const hasNoGap = last.range && last.range.from <= range.from && last.range.to >= range.to;
    return Math.max(PATIENCE.leastMs, last.paintMs * (hasNoGap ? PATIENCE.paintsWithoutGap : PATIENCE.paints));
  }

  private paintWithin(milliseconds: number): void {
    const due = performance.now() + milliseconds;
    if (this.timer && this.timer.due <= due) return;
    clearTimeout(this.timer?.id);
    this.timer = { id: setTimeout(() => this.wake(), milliseconds), due };
  }

  private wake(): void {
    this.timer = undefined;
    const milliseconds = this.request && this.kept && !this.showKept(this.request) && this.paint(this.request);
    if (milliseconds) this.paintWithin(milliseconds);
  }

  private showKept(request: SceneRequest): boolean {
    if (request === this.shownAsKept) return true;
    const found = this.kept?.find(request);
    if (!found) return false;
    this.shownAsKept = request;
    this.loader.want([]);
    this.post(found, []);
    [this.isAnalysed, this.deadline, this.overview.inputs] = [true, undefined, []];
    return true;
  }

  /** Keeps the view as it would reopen, without a selection. */
  private keep(shown: SceneRequest): void {
    const request = { ...shown, selection: null, trail: null, search: '' };
    const [draft, overview] = [this.composer.scene(request), this.composer.overview(request)];
    if (draft.missing.length + overview.missing.length > 0 || this.loader.hasFailed || this.kept?.find(request)) return;
    const { width, height } = request;
    const picture = { scene: draft.paint(), width, height, isWhole: true, isFinal: true, isCoarse: false };
    this.kept?.keep({ request, picture, overview: overview.paint() });
  }

  /** Paints if it is time to. Returns when to look again, if not only when something changes. */
  private paint(request: SceneRequest): number | undefined {
    const now = performance.now();
    if (!this.isSharpening) this.deadline ??= now + this.patience(request);
    const deadline = this.deadline ?? Infinity;
    if (now < Math.min(this.restsAt, deadline)) return Math.min(this.restsAt, deadline) - now;

    const draft = this.composer.scene(request, this.isSharpening ? cellBudgets.sharp : cellBudgets.quick);
    const overview = this.draftOverview(request);
    this.loader.want([...draft.missing, ...overview.missing]);
    const isWaiting = draft.missing.some((need) => isChunk(need) || this.isAnalysed);
    if (isWaiting && now < deadline) return this.isSharpening ? undefined : deadline - now;
    const mayRepeatAt = this.last.at + PAINTS_BETWEEN_PARTIAL * this.last.paintMs;
    const isRepeat = request === this.last.request && this.last.range !== null && draft.missing.length > 0;
    if (isRepeat && now < mayRepeatAt) return mayRepeatAt - now;
    this.deadline = undefined;

    const scene = draft.paint();
    const paintMs = Math.min(MOST_PAINT_MS, performance.now() - now);
    this.last = { request, at: now, paintMs, range: this.isIndexed && scene.covered ? scene.range : null };
    const isFinal = draft.missing.length === 0;
    const picture = {
      scene,
      width: request.width,
      height: request.height,
      isWhole: this.isIndexed && scene.covered,
      isFinal,
      isCoarse: draft.isCoarse && !this.isSharpening,
    };
    this.post({ picture }, [scene.strips.pixels.buffer]);
    if (!this.isIndexed && this.source.blocks.length > 0) this.partialPictures++;
    this.isAnalysed ||= isFinal && this.isIndexed;
    overview.paint();
    if (!isFinal || !this.isIndexed) return undefined;
    clearTimeout(this.keepTimer);
    if (!picture.isCoarse) this.keepTimer = setTimeout(() => this.keep(request), KEEP_AFTER_MS);
    this.isSharpening ||= picture.isCoarse;
    return picture.isCoarse ? SHARPEN_AFTER_MS : undefined;
  }

  /** The overview does not move with the view, so it is painted only when its inputs change, and once more with the waits. */
  private draftOverview(request: SceneRequest): { missing: Need[]; paint(): void } {
    const { view, theme } = request;
    const inputs = [
      this.source.extent,
      theme,
      view.ranks,
      view.pinned,
      view.overlays,
      view.colourBy,
      view.colours,
      view.analysis,
      request.search,
    ];
    if (inputs.some((input, at) => input !== this.overview.inputs[at]))
      this.overview = { inputs, isPainted: false, isFinal: false };
    if (this.overview.isFinal || !this.isIndexed) return { missing: [], paint() {} };
    const { missing, paint } = this.composer.overview(request);
    return {
      missing,
      paint: () => {
        if (missing.some((need) => this.overview.isPainted || isChunk(need))) return;
        this.post({ overview: paint() }, []);
        this.overview = { inputs, isPainted: true, isFinal: missing.length === 0 };
      },
    };
  }
}
