import { Composer, cellBudgets } from '../../../shared/scene/composer';
import type { SceneRequest } from '../../../shared/scene/scene';
import type { Need, SceneSource } from '../../../shared/scene/source';
import type { Loader } from './loader';
import type { Drawn } from './service';

/** How long a picture waits for its parts before coarser ones stand in. Meanwhile the last one is shown, stretched. */
const PATIENCE_MS = 90;
const SHARPEN_AFTER_MS = 50;
/** Between pictures while data streams in. During indexing they grow ever rarer, since each takes a core from it. */
const REFRESH_MS = { loading: 350, indexing: 500 };

const isChunk = (need: Need) => 'chunk' in need;

/** Decides when to paint: at once when all is there, and never so often that loading starves. */
export class Painter {
  isIndexed = false;
  private readonly composer: Composer;
  private request: SceneRequest | undefined;
  private timer: { id: ReturnType<typeof setTimeout>; due: number } | undefined;
  private deadline: number | undefined;
  private isSharpening = false;
  private partialPictures = 0;
  /** Until then, answers take as long as the analysis, and are not worth waiting for. */
  private isAnalysed = false;
  private overview = { inputs: [] as unknown[], isPainted: false, isFinal: false };

  constructor(
    private readonly source: SceneSource,
    private readonly loader: Loader,
    private readonly post: (drawn: Drawn, transfer: Transferable[]) => void,
  ) {
    this.composer = new Composer(source);
  }

  show(request: SceneRequest): void {
    if (request.view.analysis !== this.request?.view.analysis) {
      this.loader.setOptions(request.view.analysis);
      this.source.lastAnswers.clear();
      this.isAnalysed = false;
    }
    this.request = request;
    this.isSharpening = false;
    this.paintWithin(0);
  }

  /** There is new data. `isAll` says that no more of its kind is on the way. */
  refresh(isAll: boolean): void {
    if (this.isIndexed) this.paintWithin(isAll ? 0 : REFRESH_MS.loading);
    else this.paintWithin(PATIENCE_MS + Math.min(8, this.partialPictures) * REFRESH_MS.indexing);
  }

  private paintWithin(milliseconds: number): void {
    const due = performance.now() + milliseconds;
    if (this.timer && this.timer.due <= due) return;
    clearTimeout(this.timer?.id);
    this.timer = { id: setTimeout(() => this.paint(), milliseconds), due };
  }

  private paint(): void {
    const { request } = this;
    this.timer = undefined;
    if (!request) return;
    const draft = this.composer.scene(request, this.isSharpening ? cellBudgets.sharp : cellBudgets.quick);
    const overview = this.draftOverview(request);
    this.loader.want([...draft.missing, ...overview.missing]);

    const isWaiting = draft.missing.some((need) => isChunk(need) || (this.isAnalysed && !this.hasStandIn(need)));
    this.deadline ??= performance.now() + PATIENCE_MS;
    if (isWaiting && this.isSharpening) return;
    if (isWaiting && performance.now() < this.deadline) {
      this.paintWithin(this.deadline - performance.now());
      return;
    }
    this.deadline = undefined;

    const scene = draft.paint();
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
    if (picture.isCoarse && isFinal && this.isIndexed) {
      this.isSharpening = true;
      this.paintWithin(SHARPEN_AFTER_MS);
    }
  }

  private hasStandIn(need: Need): boolean {
    return 'query' in need && this.source.lastAnswers.has(need.query);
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
