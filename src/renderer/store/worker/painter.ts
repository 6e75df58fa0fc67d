import { Composer, cellBudgets, type SceneDraft } from '../../../shared/scene/composer';
import type { SceneRequest } from '../../../shared/scene/scene';
import type { SceneSource } from '../../../shared/scene/source';
import type { KeptPicture } from './kept-picture';
import type { Loader } from './loader';
import { OverviewPainter } from './overview-painter';
import { Pace } from './pace';
import type { Drawn } from './service';

const SHARPEN_AFTER_MS = 50;
const KEEP_AFTER_MS = 1500;
/** The tiles behind a kept picture are loaded once it is on screen, ready for the first click. */
const LOAD_AFTER_KEPT_MS = 500;
/** Between looks while data streams in. During indexing they grow ever rarer, since each takes a core from it. */
const REFRESH_MS = { loading: 350, firstBlocks: 90, indexing: 700 };

/** Brings the picture up to the latest request, in steps: with stand-ins if it must, then whole, then sharp. */
export class Painter {
  private isIndexed = false;
  private readonly composer: Composer;
  private readonly overview: OverviewPainter;
  private readonly pace = new Pace();
  /** Nothing is loaded before it is known, since it may be all that is needed. */
  private kept: KeptPicture | undefined;
  private request: SceneRequest | undefined;
  /** How far the request has come. */
  private progress: 'open' | 'coarse' | 'done' | 'kept' = 'open';
  private isLastSharp = false;
  private timer: { id: ReturnType<typeof setTimeout>; due: number } | undefined;
  private keepTimer: ReturnType<typeof setTimeout> | undefined;
  private partialPictures = 0;
  /** Until then, answers take as long as the analysis, and are not worth waiting for. */
  private isAnalysed = false;

  constructor(
    private readonly source: SceneSource,
    private readonly loader: Loader,
    kept: Promise<KeptPicture>,
    private readonly post: (drawn: Drawn, transfer?: Transferable[]) => void,
  ) {
    this.composer = new Composer(source);
    this.overview = new OverviewPainter(this.composer, (overview) => post({ overview }));
    kept.then((found) => {
      this.kept = found;
      this.wakeWithin(0);
    });
  }

  show(request: SceneRequest): void {
    if (request.view.analysis !== this.request?.view.analysis) {
      this.loader.setOptions(request.view.analysis);
      this.source.lastAnswers.clear();
      this.isAnalysed = false;
    }
    if (request.view.range !== this.request?.view.range) this.pace.noteMove();
    clearTimeout(this.keepTimer);
    this.request = request;
    this.progress = 'open';
    this.wakeWithin(0);
  }

  finishIndex(): void {
    this.isIndexed = true;
    this.pace.noteIndexed();
    this.wakeWithin(0);
  }

  /** There is new data. `isAll` says that no more of its kind is on the way. */
  refresh(isAll: boolean): void {
    if (this.isIndexed) this.wakeWithin(isAll ? 0 : REFRESH_MS.loading);
    else this.wakeWithin(REFRESH_MS.firstBlocks + Math.min(8, this.partialPictures) * REFRESH_MS.indexing);
  }

  private wakeWithin(milliseconds: number): void {
    const due = performance.now() + milliseconds;
    if (this.timer && this.timer.due <= due) return;
    clearTimeout(this.timer?.id);
    this.timer = { id: setTimeout(() => this.wake(), milliseconds), due };
  }

  private wake(): void {
    const { request, kept } = this;
    this.timer = undefined;
    if (!request || !kept) return;
    const found = this.progress === 'open' && kept.find(request);
    if (found && (found.picture.isFinal || !this.pace.covers(request))) this.showKept(request, found);
    else if (this.progress === 'kept') this.loader.want(this.composer.scene(request).missing);
    else if (this.progress === 'done') this.finishOverview(request);
    else this.advance(request);
  }

  private showKept(request: SceneRequest, drawn: Required<Drawn>): void {
    this.post(drawn);
    this.loader.want([]);
    this.overview.forget();
    this.pace.notePicture(request);
    if (drawn.picture.isFinal) this.progress = 'kept';
    this.isAnalysed = true;
    this.wakeWithin(LOAD_AFTER_KEPT_MS);
  }

  private finishOverview(request: SceneRequest): void {
    const overview = this.overview.draft(request);
    this.loader.want(overview?.missing ?? []);
    overview?.paint();
    this.keepSoon(request);
  }

  /** Asks for what the picture lacks, and paints it unless waiting is better. */
  private advance(request: SceneRequest): void {
    const { pace } = this;
    const isSharpening = this.progress === 'coarse';
    const rest = isSharpening ? 0 : pace.forRest(request);
    if (rest > 0) {
      this.wakeWithin(rest);
      return;
    }
    // A coarse picture would be no better than a sharp one that is stretched.
    const isSharp = isSharpening || (this.isLastSharp && pace.covers(request));
    const draft = this.composer.scene(request, cellBudgets[isSharp ? 'sharp' : this.isAnalysed ? 'moving' : 'opening']);
    const overview = this.isIndexed ? this.overview.draft(request) : null;
    this.loader.want([...draft.missing, ...(overview?.missing ?? [])]);
    if (draft.missing.length > 0) {
      if (isSharpening || (!draft.covered && pace.covers(request))) return;
      const areNear = draft.missing.some((need) => 'chunk' in need || this.isAnalysed);
      const wait = Math.max(areNear ? pace.forParts(request) : 0, pace.forRepeat(request));
      if (wait > 0) {
        this.wakeWithin(wait);
        return;
      }
    }
    this.paint(request, draft, isSharp);
    overview?.paint();
  }

  private paint(request: SceneRequest, draft: SceneDraft, isSharp: boolean): void {
    const start = performance.now();
    const scene = draft.paint();
    const { width, height } = request;
    const isWhole = this.isIndexed && draft.covered;
    const [isFinal, isCoarse] = [draft.missing.length === 0, draft.isCoarse && !isSharp];
    this.post({ picture: { scene, width, height, isWhole, isFinal, isCoarse } }, [scene.strips.pixels.buffer]);
    this.pace.notePicture(isWhole ? request : null, performance.now() - start);
    this.isLastSharp = isSharp;
    if (!this.isIndexed && this.source.blocks.length > 0) this.partialPictures++;
    if (!isFinal || !this.isIndexed) return;
    this.isAnalysed = true;
    this.progress = isCoarse ? 'coarse' : 'done';
    if (isCoarse) this.wakeWithin(SHARPEN_AFTER_MS);
    else this.keepSoon(request);
  }

  private keepSoon(request: SceneRequest): void {
    clearTimeout(this.keepTimer);
    if (!this.loader.hasFailed)
      this.keepTimer = setTimeout(() => this.kept?.keep(request, this.composer), KEEP_AFTER_MS);
  }
}
