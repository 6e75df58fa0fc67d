import { memoise } from '../../shared/base/memoise';
import { NOTES_HEIGHT } from '../../shared/scene/notes';
import { paletteOf, type Theme } from '../../shared/view/palette';
import { shownExtent } from '../store/navigation';
import type { Session } from '../store/session';
import { cssOf, projectionOf } from './projection';
import type { SceneCanvas } from './scene-canvas';
import { takeCanvas } from './take-canvas';
import { drawAxis, drawGutter, drawLabels, drawOverview, FONT } from './text';

export interface SurfaceElements {
  /** The scene's canvas goes in here. */
  rows: HTMLElement;
  labels: HTMLCanvasElement;
  notes: HTMLCanvasElement;
  axis: HTMLCanvasElement;
  gutter: HTMLCanvasElement;
  overview: HTMLCanvasElement;
}

/** Text that is stretched further than this is hidden until the next picture. */
const MOST_STRETCH = 1.35;

/** Keeps the canvases in step with a session, outside React: at most once a frame, and only those that changed. */
export class Surface {
  private canvas: SceneCanvas | null = null;
  private theme: Theme | null = null;
  private gutterWidth = 0;
  private frame = 0;
  private isDisposed = false;
  private fontsLoaded = false;
  private readonly stop = new AbortController();
  private readonly unsubscribe: (() => void)[];
  private readonly once = {
    rows: memoise(),
    stretch: memoise(),
    labels: memoise(),
    notes: memoise(),
    axis: memoise(),
    gutter: memoise(),
    overview: memoise(),
  };

  constructor(
    private readonly session: Session,
    private readonly elements: SurfaceElements,
  ) {
    this.unsubscribe = [
      session.store.subscribe(() => this.update()),
      session.pictures.latest.subscribe(() => this.update()),
    ];
    this.startCanvas();
    this.watchPixelRatio();
    // If the server is out of reach just then, the system's font stays.
    Promise.allSettled([document.fonts.load(FONT)]).then(() => {
      this.fontsLoaded = true;
      this.update();
    });
  }

  /** Nothing is drawn before the first call. */
  setLook(theme: Theme, gutterWidth: number): void {
    [this.theme, this.gutterWidth] = [theme, gutterWidth];
    this.update();
  }

  dispose(): void {
    this.isDisposed = true;
    this.stop.abort();
    for (const stop of this.unsubscribe) stop();
    cancelAnimationFrame(this.frame);
    this.canvas?.destroy();
  }

  /** A lost WebGL context may never be given back, so it is replaced. */
  private async startCanvas(): Promise<void> {
    const canvas = await takeCanvas().catch(({ message }: Error) =>
      this.session.store.setState({ warning: `The timeline cannot be drawn: ${message}` }),
    );
    if (!canvas || this.isDisposed) return canvas?.destroy();
    const replace = () => {
      this.canvas = null;
      canvas.destroy();
      this.startCanvas();
    };
    if (canvas.isLost) return replace();
    canvas.element.addEventListener('webglcontextlost', replace, { once: true, signal: this.stop.signal });
    this.elements.rows.replaceChildren(canvas.element);
    this.canvas = canvas;
    this.update();
  }

  /** It changes when the window moves to another screen, or the page is zoomed. */
  private watchPixelRatio(): void {
    const onChange = () => {
      this.watchPixelRatio();
      this.update();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', onChange, {
      once: true,
      signal: this.stop.signal,
    });
  }

  private update(): void {
    const { view, plot, depths, hints, selection, trail, caption, reference, search } = this.session.store.getState();
    if (this.isDisposed || !this.theme || plot.width < 1 || plot.height < 1) return;
    this.session.pictures.show({
      view,
      ...plot,
      pixelRatio: devicePixelRatio,
      theme: this.theme,
      depths,
      hints,
      selection,
      trail,
      caption,
      reference,
      search,
    });
    if (!this.session.pictures.isCurrent) this.elements.rows.ariaBusy = 'true';
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.drawFrame();
      this.drawPicture();
    });
  }

  private drawFrame(): void {
    const { session, elements, once, gutterWidth, theme } = this;
    const state = session.store.getState();
    const { definitions, extent, view, plot } = state;
    const { overview, picture } = session.pictures.latest.getState();
    const layout = session.layout();
    const whole = shownExtent(state)?.whole;
    const look = [theme, gutterWidth, devicePixelRatio, this.fontsLoaded];
    if (!definitions || !layout || !theme) return;
    const shares = picture?.scene.pathShares ?? [];
    once.gutter(
      [...look, layout, shares.map(({ location, share }) => `${location} ${Math.round(share * 100)}`).join()],
      () => drawGutter(elements.gutter, definitions, layout, gutterWidth, shares, paletteOf(theme)),
    );
    if (!extent || !whole) return;
    const times = { range: view.range, zero: extent.whole.from, ticksPerSecond: definitions.ticksPerSecond };
    once.axis([...look, view.range, extent, plot], () =>
      drawAxis(elements.axis, times, gutterWidth, plot.width, paletteOf(theme)),
    );
    once.overview(
      [...look, overview, whole, plot],
      () => overview && drawOverview(elements.overview, overview, whole, plot.width),
    );
  }

  private drawPicture(): void {
    const { session, elements, once, canvas } = this;
    const { view, plot } = session.store.getState();
    const { picture } = session.pictures.latest.getState();
    const layout = session.layout();
    if (!picture || !layout || !canvas) return;
    const { scene } = picture;
    const { width, height } = picture;
    const look = [width, height, devicePixelRatio, this.fontsLoaded];
    // A canvas that stays empty need not be drawn again.
    once.labels([...look, scene.labels.length > 0 && scene], () =>
      drawLabels(elements.labels, { labels: scene.labels }, width, height),
    );
    once.notes([...look, scene.notes.shapes.length > 0 && scene], () => {
      drawLabels(elements.notes, scene.notes, width, NOTES_HEIGHT);
      elements.notes.setAttribute('aria-label', scene.notes.labels.map(({ text }) => text).join('. '));
    });
    once.rows([canvas, picture, devicePixelRatio], () => {
      canvas.draw(scene, { width, height, pixelRatio: devicePixelRatio });
      Object.assign(canvas.element.style, { width: `${width}px`, height: `${height}px` });
    });
    // The compositor stretches the canvases, so a moving view costs no WebGL frame.
    once.stretch([canvas, picture, view.range, layout, plot, devicePixelRatio], () => {
      const projection = projectionOf(picture, view.range, plot.width, layout);
      const { scaleX, scaleY } = projection;
      const transform = cssOf(projection, plot.width);
      const visibility = Math.max(scaleX, scaleY, 1 / scaleX, 1 / scaleY) > MOST_STRETCH ? 'hidden' : 'visible';
      canvas.element.style.transform = transform;
      Object.assign(elements.labels.style, { transform, visibility });
      Object.assign(elements.notes.style, {
        transform: cssOf({ ...projection, scaleY: 1, y0: 0 }, plot.width),
        visibility,
      });
      elements.rows.ariaBusy = String(!session.pictures.onShown(picture));
    });
  }
}
