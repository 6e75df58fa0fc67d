import { createStore } from 'zustand';
import { type BlockExtent, type Extent, extentOf, type Manifest } from '../../shared/index/manifest';
import type { QueryName } from '../../shared/query/registry/queries';
import type { TraceEvent, TraceIdentity } from '../../shared/rpc/protocol';
import { rowLayouter } from '../../shared/scene/rows';
import type { TimeRange } from '../../shared/trace/definitions';
import { colouredLike, type DrawingHints } from '../../shared/view/hints';
import { defaultView } from '../../shared/view/view';
import type { Host } from '../host/host';
import { EngineTrace } from './engine-trace';
import { keepSelectionAcrossClocks } from './keep-selection';
import { reveal } from './navigation';
import { Pictures } from './pictures';
import type { Session, SessionState } from './session';

const initialState: SessionState = {
  status: { phase: 'indexing', fraction: 0 },
  identity: null,
  definitions: null,
  extent: null,
  correctedExtent: null,
  reach: null,
  view: defaultView,
  history: { back: [], forward: [] },
  plot: { width: 0, height: 0 },
  depths: {},
  hints: null,
  selection: null,
  trail: null,
  reference: null,
  caption: null,
  search: '',
  cursor: null,
  warning: null,
};

const NO_HINTS: DrawingHints = { costliest: [], quiet: [], stacks: {} };

/** What a trace shows as it opens. These answers are stored, so that it reopens without waiting for the engine. */
const lastingQueries = new Set<QueryName>(['drawingHints', 'contents', 'correctedExtent', 'findings']);
/** A trace that was indexed before may have its picture stored. Until that is shown, the engine only takes time from it. */
const MOST_MILLISECONDS_FOR_STORED_PICTURE = 500;

/** Another block or a clock correction mostly moves the run by a hair, which is no reason to make the picture jump. */
function differsMuch(a: TimeRange, b: TimeRange): boolean {
  return Math.abs(a.from - b.from) + Math.abs(a.to - b.to) > 0.02 * (a.to - a.from);
}

class OpenSession implements Session {
  readonly store = createStore<SessionState>(() => initialState);
  readonly pictures: Pictures;
  private readonly trace: EngineTrace;
  private readonly layOut = rowLayouter();
  private readonly blocks: BlockExtent[] = [];
  /** The view follows what is learnt of the trace for as long as it is still this. */
  private openingRange = defaultView.range;
  private hints: Record<'own' | 'other', DrawingHints | null> = { own: null, other: null };
  /** Settles once the engine has all that the timeline draws. */
  private analysed = Promise.resolve();
  private isIndexed = false;
  private isClosed = false;

  constructor(
    private readonly host: Host,
    readonly path: string,
  ) {
    this.trace = new EngineTrace(host, path, {
      onOpened: (identity) => this.onOpened(identity),
      onEvent: (event) => this.onEvent(event),
    });
    this.pictures = new Pictures((warning) => this.store.setState({ warning }));
    this.store.subscribe(({ view }, before) => {
      if (this.isIndexed && view.analysis !== before.view.analysis) this.analysed = this.analyse();
      if (view.unfolded !== before.view.unfolded) this.measureDepths();
    });
    keepSelectionAcrossClocks(this);
  }

  get handle(): string {
    return this.trace.handle;
  }

  query: Session['query'] = (name, parameters, signal, options) => {
    const allOptions = { ...this.store.getState().view.analysis, ...options };
    const ask = async () => {
      // Their layers would take cores from those of the timeline.
      if (name === 'findings') await this.analysed;
      return this.trace.query(name, parameters, allOptions, signal);
    };
    return lastingQueries.has(name)
      ? this.pictures.lasting(JSON.stringify([name, parameters, allOptions]), ask)
      : ask();
  };

  layout: Session['layout'] = () => {
    const { definitions, view, depths, hints, plot } = this.store.getState();
    return definitions && this.layOut(definitions, view, depths, hints, plot.height);
  };

  changeView: Session['changeView'] = (change) => this.store.setState(({ view }) => ({ view: { ...view, ...change } }));

  reveal: Session['reveal'] = (target) => reveal(this, target);

  colourLike: Session['colourLike'] = (other) => this.setHints({ other });

  close = (): void => {
    this.isClosed = true;
    this.pictures.close();
    this.trace.close();
  };

  private async onOpened(identity: TraceIdentity): Promise<void> {
    const known = this.store.getState().identity;
    if (known && known.id !== identity.id)
      return this.onEvent({
        type: 'failed',
        message: 'The trace changed while the engine was restarting. Open it again.',
      });
    this.host
      .openChannel()
      .then((channel) => (this.isClosed ? channel.close() : this.pictures.connect(channel, this.handle)));
    if (known) return;
    this.store.setState({ identity });
    const stored = await this.pictures.worker.open(identity);
    if (stored) this.onIndexed(stored);
  }

  private onEvent(event: TraceEvent): void {
    if (event.type === 'failed') this.store.setState({ status: { phase: 'failed', message: event.message } });
    else if (event.type === 'warning') this.store.setState({ warning: event.message });
    else if (event.type === 'indexed') this.onIndexed(event.manifest);
    else if (this.isIndexed) return;
    else if (event.type === 'progress')
      this.store.setState({ status: { phase: 'indexing', fraction: event.fraction } });
    else if (event.type === 'outline') {
      const { definitions } = event.outline;
      const whole = definitions.expectedRange;
      this.pictures.worker.setOutline(event.outline);
      this.learn({ definitions, extent: whole && { whole, main: whole } }, whole);
    } else if (event.type === 'skim') {
      this.pictures.worker.addSkim(event.index, event.skim);
      this.onBlock(event.skim);
    } else {
      this.pictures.worker.addBlock(event.index, event.block);
      this.onBlock(event.block);
    }
  }

  private onBlock(block: BlockExtent): void {
    this.blocks.push(block);
    const extent = extentOf(this.blocks);
    // Each change costs a picture, and so takes time from indexing.
    if (block.range && differsMuch(extent.main, this.store.getState().extent?.main ?? this.openingRange))
      this.learn({ extent }, extent.main);
  }

  private onIndexed(manifest: Manifest): void {
    if (this.isIndexed || this.store.getState().status.phase === 'failed') return;
    this.isIndexed = true;
    const extent = extentOf(manifest.blocks);
    const definitions = this.store.getState().definitions ?? manifest.definitions;
    this.learn({ status: { phase: 'analysing' }, definitions, extent }, extent.main);
    this.askForHints();
    this.pictures.worker.setManifest(manifest);
    this.analysed = this.analyse(this.blocks.length === 0 && !definitions.isProfile);
  }

  private async askForHints(): Promise<void> {
    // If this fails, so does the analysis, which says why.
    const own = await this.query('drawingHints', {}, undefined, { clockCorrection: false }).catch(() => NO_HINTS);
    this.setHints({ own });
  }

  private setHints(change: Partial<OpenSession['hints']>): void {
    const { own, other } = Object.assign(this.hints, change);
    this.store.setState({ hints: own && other ? colouredLike(other, own) : own });
  }

  private learn(facts: Partial<SessionState>, range: TimeRange | null): void {
    const { view } = this.store.getState();
    const follows = range && view.range === this.openingRange;
    if (follows) this.openingRange = { from: range.from, to: Math.max(range.to, range.from + 1) };
    this.store.setState({ ...facts, view: follows ? { ...view, range: this.openingRange } : view });
  }

  /** Starts all that the timeline draws, and says when it is done. */
  private async analyse(wasIndexedBefore = false): Promise<void> {
    const { analysis } = this.store.getState().view;
    const isCurrent = () => !this.isClosed && this.store.getState().view.analysis === analysis;
    const isFailed = () => this.store.getState().status.phase === 'failed';
    const adopt = (correctedExtent: Extent | null) => {
      const main = (correctedExtent ?? this.store.getState().extent)?.main;
      if (isCurrent()) this.learn({ correctedExtent }, main && differsMuch(main, this.openingRange) ? main : null);
    };
    if (!isFailed()) this.store.setState({ status: { phase: 'analysing' } });
    try {
      await Promise.all([this.query('correctedExtent', {}).then(adopt), this.loadDrawnLayers(wasIndexedBefore)]);
    } catch (error) {
      if (isCurrent()) this.store.setState({ warning: `The analysis failed: ${(error as Error).message}` });
    }
    if (!isCurrent() || isFailed()) return;
    this.store.setState({ status: { phase: 'ready' } });
    // A browser may be far from its server, so it loads only what is in view and beside it.
    this.pictures.storeTrace(this.host.desktop !== null);
  }

  /** By asking the least that needs them. */
  private async loadDrawnLayers(wasIndexedBefore: boolean): Promise<unknown> {
    if (wasIndexedBefore) await this.pictures.whenSharp(MOST_MILLISECONDS_FOR_STORED_PICTURE);
    const window = { range: defaultView.range, buckets: 1 };
    return Promise.all([
      this.query('criticalPathIn', { ...window, grain: 1, mostHops: 0 }),
      this.query('waveMarks', {}),
      this.query('arrowsIn', { ...window, visible: [], ranks: null, filter: {}, limit: 0 }),
    ]);
  }

  private async measureDepths(): Promise<void> {
    const { view, depths } = this.store.getState();
    const locations = view.unfolded.filter((location) => !(location in depths));
    if (locations.length === 0) return;
    try {
      const found = await this.query('callDepths', { locations });
      this.store.setState((state) => ({ depths: { ...state.depths, ...found } }));
    } catch (error) {
      this.store.setState({ warning: `The row cannot be unfolded: ${(error as Error).message}` });
    }
  }
}

export function openSession(host: Host, path: string): Session {
  performance.mark('idlewave:open');
  return new OpenSession(host, path);
}
