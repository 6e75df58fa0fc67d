import { Composer, cellBudgets } from '../../../shared/scene/composer';
import type { SceneRequest } from '../../../shared/scene/scene';
import type { Need, SceneSource } from '../../../shared/scene/source';
import type { KeptPicture } from './kept-picture';
import type { Loader } from './loader';
import { LookAhead } from './look-ahead';
import { OverviewPainter } from './overview-painter';
import { type Prospect, Schedule } from './schedule';
import type { Drawn } from './service';

/** Does what the schedule says is due, and tells it what came of that. It has the worker's only timer. */
export class Painter {
  private readonly schedule = new Schedule();
  private readonly composer: Composer;
  private readonly overview: OverviewPainter;
  private readonly ahead: LookAhead;
  /** Nothing is loaded before it is known, since it may be all that is needed. */
  private kept: KeptPicture | undefined;
  private request: SceneRequest | undefined;
  /** All that the last picture depended on. */
  private paintedFrom: unknown[] = [];
  private timer: { id: ReturnType<typeof setTimeout>; due: number } | undefined;

  constructor(
    private readonly source: SceneSource,
    private readonly loader: Loader,
    kept: Promise<KeptPicture>,
    private readonly post: (drawn: Drawn, transfer?: Transferable[]) => void,
  ) {
    this.composer = new Composer(source);
    this.overview = new OverviewPainter(this.composer, (overview) => post({ overview }));
    this.ahead = new LookAhead(this.composer);
    kept.then((found) => {
      this.kept = found;
      this.setTimer();
    });
  }

  show(request: SceneRequest): void {
    const { range, analysis } = request.view;
    const isNewAnalysis = analysis !== this.request?.view.analysis;
    if (isNewAnalysis) {
      this.loader.setOptions(analysis);
      this.source.lastAnswers.clear();
    }
    if (range !== this.request?.view.range) this.loader.leaveView();
    this.ahead.moveTo(range, this.source.extent.whole);
    this.request = request;
    this.schedule.onRequest(performance.now(), range, isNewAnalysis);
    this.setTimer();
  }

  finishSkim(): void {
    this.schedule.onAllRows(performance.now());
    this.setTimer();
  }

  finishIndex(): void {
    this.schedule.onIndexed(performance.now());
    this.setTimer();
  }

  /** Loads what the first zooms will need, whenever the view rests. Resolves when that is done. */
  fill(): Promise<void> {
    const filled = this.ahead.fill(this.source.extent.main);
    this.refresh(true);
    return filled;
  }

  /** There is new data. `isAll` says that no more of its kind is on the way. */
  refresh(isAll: boolean): void {
    this.schedule.onData(performance.now(), isAll);
    const { keepsAll, unstoredBytes } = this.loader;
    if (!keepsAll && unstoredBytes > 0) this.schedule.onUnstored(performance.now(), unstoredBytes);
    this.setTimer();
  }

  private setTimer(): void {
    const due = this.schedule.nextDue;
    if (!this.kept || due >= (this.timer?.due ?? Infinity)) return;
    clearTimeout(this.timer?.id);
    this.timer = { id: setTimeout(() => this.wake(), Math.ceil(due - performance.now())), due };
  }

  private wake(): void {
    const { request, kept } = this;
    this.timer = undefined;
    for (const task of this.schedule.takeDue(performance.now())) {
      if (task === 'store') this.loader.storeLoaded();
      else if (!request || !kept) continue;
      else if (task === 'look') this.look(request, kept);
      else if (!this.loader.hasFailed) kept.keep(request, this.composer);
    }
    this.setTimer();
  }

  private look(request: SceneRequest, kept: KeptPicture): void {
    const { phase, covers } = this.schedule;
    const found = phase === 'open' && kept.find(request);
    if (found && (found.picture.isFinal || !covers)) this.showKept(found);
    else if (phase === 'kept') this.loadMore(request, this.composer.scene(request).missing);
    else if (phase === 'done') this.finishOverview(request);
    else if (this.schedule.mayBegin(performance.now())) this.advance(request);
  }

  private showKept(drawn: Required<Drawn>): void {
    this.post(drawn);
    this.loader.want([]);
    this.overview.forget();
    this.schedule.onKeptShown(performance.now(), drawn.picture.isFinal);
  }

  private finishOverview(request: SceneRequest): void {
    const overview = this.overview.plan(request);
    this.loadMore(request, overview?.missing ?? []);
    overview?.paint();
    this.schedule.onSettled(performance.now());
  }

  /** With nothing `missing`, it looks ahead. */
  private loadMore(request: SceneRequest, missing: Need[]): void {
    if (missing.length > 0 || !this.schedule.mayLookAhead(performance.now())) this.loader.want(missing);
    else this.loader.want(this.ahead.missing(request), true);
  }

  /** Asks for what the picture lacks, and paints it unless waiting is better. */
  private advance(request: SceneRequest): void {
    const { schedule } = this;
    const { missing, covered, isCoarse, paint } = this.composer.scene(request, cellBudgets[schedule.budget]);
    const overview = schedule.isIndexed ? this.overview.plan(request) : null;
    this.loader.want([...missing, ...(overview?.missing ?? [])]);
    // The hints come as soon as tiles do, and a picture without them would soon change its colours.
    const lacksTiles = missing.some(({ kind }) => kind === 'chunk') || (schedule.isIndexed && !request.hints);
    const lacks = lacksTiles ? 'tiles' : missing.length > 0 ? 'answers' : null;
    const prospect: Prospect = { lacks, covered, isCoarse };
    // A block that is indexed changes nothing where its skim is shown.
    const inputs = [request, this.loader.version, lacks, covered, schedule.hasAllRows, schedule.isIndexed];
    if (lacks && inputs.every((input, at) => input === this.paintedFrom[at])) return;
    const start = performance.now();
    if (!schedule.mayPaint(start, prospect)) return;
    this.paintedFrom = inputs;
    const scene = paint();
    const picture = {
      scene,
      width: request.width,
      height: request.height,
      isWhole: schedule.hasAllRows && covered,
      isFinal: !lacks,
      isCoarse: isCoarse && schedule.budget !== 'sharp',
    };
    this.post({ picture }, [scene.strips.pixels.buffer]);
    const hasBlocks = this.source.blocks.length + this.source.skims.length > 0;
    schedule.onPainted(performance.now(), performance.now() - start, prospect, hasBlocks);
    overview?.paint();
  }
}
