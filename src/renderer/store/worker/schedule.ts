import type { TimeRange } from '../../../shared/trace/definitions';

/** All in milliseconds, but for those named as counts. */
export const timing = {
  /** A costly picture is not begun while the view moves more often than this. */
  rest: 40,
  /** A picture is costly if it takes longer than this, or than the next where the stretched one leaves no gap. */
  costly: 16,
  costlyWithoutGap: 4,
  /** Putting a picture on the screen takes about so long without a GPU. */
  show: 30,
  /** Looking ahead waits until the picture is on the screen, and the panels have followed it. */
  lookAhead: 120,
  /**
   * How long a picture waits for its parts before coarser ones stand in. Meanwhile the last one is shown, stretched.
   * It waits several times as long as it takes to paint, and longest where the stretched one leaves no gap.
   */
  leastPatience: 90,
  paintsOfPatience: 2,
  paintsOfPatienceWithoutGap: 6,
  /** Stand-ins are little better than a stretched picture without a gap, and delay the sharp one. */
  standInsWithoutGap: 200,
  /** The overlays of a view arrive one by one, and painting each would take a core from the analysis. */
  paintsBetweenPartial: 15,
  /** A busy machine must not make the timeline wait without end. */
  mostPaint: 400,
  /** The last blocks' tiles are about to come, and a picture without them would only delay the first whole one. */
  lastBlocks: 600,
  sharpen: 50,
  /** Between looks while data streams in. During indexing they grow ever rarer, since each takes a core from it. */
  loading: 350,
  firstBlocks: 90,
  indexing: 700,
  mostIndexingCount: 8,
  /** The tiles behind a kept picture are loaded once it is on screen, ready for the first click. */
  loadAfterKept: 500,
  /** A megabyte costs the browser about ten milliseconds, so of all that the user passes, only a view that stays is stored. */
  store: 1500,
  /** So few bytes are not worth that wait. */
  fewBytesCount: 1 << 20,
  storeFew: 200,
};

/**
 *     request ─▶ open ─▶ coarse ─▶ done       Any request leads back to `open`.
 *                 │ └───────────────▲
 *                 └─▶ kept
 *
 * `open`: no final picture yet. `coarse`: a final one, but a sharper one follows. `kept`: the stored picture is shown.
 */
export type Phase = 'open' | 'coarse' | 'done' | 'kept';

/** `look` at the request again, `keep` its picture for the next opening, or `store` the tiles that it needed. */
export type Task = 'look' | 'keep' | 'store';

/** What a picture would be if it were painted now. */
export interface Prospect {
  /** The slowest kind of thing that it lacks: `tiles` come from the index, and `answers` from the analysis. */
  lacks: 'tiles' | 'answers' | null;
  /** Every row has its calls, though perhaps coarsely. */
  covered: boolean;
  /** A larger budget would give a sharper picture. */
  isCoarse: boolean;
}

/**
 * When to paint and when to store, so that painting never starves loading. It has no clock and does nothing itself:
 * it is told what happened and when, and says what is due.
 */
export class Schedule {
  phase: Phase = 'open';
  /** Every block is skimmed or indexed. */
  hasAllRows = false;
  isIndexed = false;
  private readonly due = new Map<Task, number>();
  private range: TimeRange | undefined;
  /** Of the last picture, if every row had its calls. */
  private drawn: { range: TimeRange; at: number; isCurrent: boolean } | null = null;
  private paintTime = 0;
  private isLastSharp = false;
  private restsAt = 0;
  private paintedAt = 0;
  private patienceEnds: number | undefined;
  private partialPictures = 0;
  /** Until then, answers take as long as the analysis, and are not worth waiting for. */
  private isAnalysed = false;

  get nextDue(): number {
    return Math.min(...this.due.values());
  }

  /** Whether the last picture, stretched, leaves no gap. */
  get covers(): boolean {
    const { range, drawn } = this;
    return range !== undefined && drawn !== null && drawn.range.from <= range.from && drawn.range.to >= range.to;
  }

  /** The cell budget of the next picture. A coarse one would be no better than a sharp one that is stretched. */
  get budget(): 'opening' | 'moving' | 'sharp' {
    if (this.phase === 'coarse' || (this.isLastSharp && this.covers)) return 'sharp';
    return this.isAnalysed ? 'moving' : 'opening';
  }

  takeDue(now: number): Task[] {
    const tasks = [...this.due].flatMap(([task, time]) => (time <= now ? task : []));
    for (const task of tasks) this.due.delete(task);
    return tasks;
  }

  onRequest(now: number, range: TimeRange, isNewAnalysis: boolean): void {
    if (isNewAnalysis) this.isAnalysed = false;
    const hasMoved = range !== this.range;
    if (this.drawn) this.drawn.isCurrent = false;
    this.range = range;
    if (hasMoved && this.paintTime > (this.covers ? timing.costlyWithoutGap : timing.costly))
      this.restsAt = now + timing.rest;
    this.phase = 'open';
    this.due.delete('keep');
    this.lookBy(now);
  }

  onIndexed(now: number): void {
    this.isIndexed = true;
    this.onAllRows(now);
  }

  onAllRows(now: number): void {
    this.hasAllRows = true;
    this.patienceEnds = now + timing.lastBlocks;
    this.lookBy(now);
  }

  /** `isAll` says that no more of its kind is on the way. */
  onData(now: number, isAll: boolean): void {
    const slowdown = Math.min(timing.mostIndexingCount, this.partialPictures) * timing.indexing;
    this.lookBy(now + (this.hasAllRows ? (isAll ? 0 : timing.loading) : timing.firstBlocks + slowdown));
  }

  /** So many bytes wait to be stored. What is loaded ahead does not put off the view's own, which over a slow link takes long. */
  onUnstored(now: number, bytes: number): void {
    const isAhead = (this.phase === 'done' || this.phase === 'kept') && this.due.has('store');
    if (!isAhead) this.due.set('store', now + (bytes > timing.fewBytesCount ? timing.store : timing.storeFew));
  }

  /** Whether to work out what the picture lacks now. If not, another look is due. */
  mayBegin(now: number): boolean {
    return this.phase === 'coarse' || this.isOver(now, Math.min(this.restsAt, this.patience(now)));
  }

  /** Whether to load what the next views may need. If not, another look is due. */
  mayLookAhead(now: number): boolean {
    return this.isOver(now, this.paintedAt + timing.lookAhead);
  }

  /** Whether to paint now. If not, another look is due, or the data that is missing will bring one. */
  mayPaint(now: number, { lacks, covered }: Prospect): boolean {
    if (!lacks) return true;
    if (this.phase === 'coarse' || (!covered && this.covers)) return false;
    const forStandIns = this.isAnalysed && this.covers ? timing.standInsWithoutGap : 0;
    const forParts = lacks === 'tiles' || this.isAnalysed ? this.patience(now) + forStandIns : now;
    const pause = timing.paintsBetweenPartial * (this.paintTime + timing.show);
    const forRepeat = this.drawn?.isCurrent ? this.drawn.at + pause : now;
    return this.isOver(now, Math.max(forParts, forRepeat));
  }

  /** `hasBlocks` says that some of the index was there to paint from. */
  onPainted(now: number, took: number, { lacks, covered, isCoarse }: Prospect, hasBlocks: boolean): void {
    this.isLastSharp = this.budget === 'sharp';
    this.paintTime = Math.min(timing.mostPaint, took);
    this.notePicture(now, this.hasAllRows && covered);
    if (!this.hasAllRows && hasBlocks) this.partialPictures++;
    if (lacks || !this.isIndexed) return;
    this.isAnalysed = true;
    this.phase = isCoarse && !this.isLastSharp ? 'coarse' : 'done';
    this.lookBy(now + (this.phase === 'coarse' ? timing.sharpen : timing.lookAhead));
    if (this.phase === 'done') this.onSettled(now);
  }

  /** The stored picture is on screen. At another size it is not final, but stands in. */
  onKeptShown(now: number, isFinal: boolean): void {
    this.notePicture(now, true);
    if (isFinal) this.phase = 'kept';
    this.isAnalysed = true;
    this.lookBy(now + timing.loadAfterKept);
  }

  /** Nothing is left to paint. */
  onSettled(now: number): void {
    this.due.set('keep', now + timing.store);
  }

  private notePicture(now: number, isWhole: boolean): void {
    this.drawn = isWhole && this.range ? { range: this.range, at: now, isCurrent: true } : null;
    this.patienceEnds = undefined;
    this.paintedAt = now;
  }

  /** It counts from the first call since the last picture. */
  private patience(now: number): number {
    const paints = this.covers ? timing.paintsOfPatienceWithoutGap : timing.paintsOfPatience;
    this.patienceEnds ??= now + Math.max(timing.leastPatience, paints * this.paintTime);
    return this.patienceEnds;
  }

  private isOver(now: number, end: number): boolean {
    if (end > now) this.lookBy(end);
    return end <= now;
  }

  private lookBy(time: number): void {
    this.due.set('look', Math.min(time, this.due.get('look') ?? Infinity));
  }
}
