import 'pixi.js/unsafe-eval';
import { type CanvasRenderer, Container, Ticker, type WebGLRenderer } from 'pixi.js';
import type { Scene } from '../../shared/scene/scene';

/** In CSS pixels. */
export interface Screen {
  width: number;
  height: number;
  pixelRatio: number;
}

/** Shows a scene's strips and shapes through one of pixi's renderers. It draws only when told to. */
export abstract class SceneCanvas<Renderer extends WebGLRenderer | CanvasRenderer = WebGLRenderer | CanvasRenderer> {
  protected readonly stage = new Container();

  constructor(protected readonly renderer: Renderer) {}

  async start(): Promise<this> {
    // pixi's input and housekeeping are not used. They would delay the start, and run on every frame.
    await this.renderer.init({ antialias: false, skipExtensionImports: true, gcActive: false });
    Ticker.system.stop();
    return this;
  }

  get element(): HTMLCanvasElement {
    return this.renderer.canvas;
  }

  /** It can draw no more, and must be replaced. */
  get isLost(): boolean {
    return false;
  }

  draw(scene: Scene, screen: Screen): void {
    const { renderer } = this;
    const { width, height, pixelRatio } = screen;
    const release = this.load(scene, screen);
    if (renderer.width !== width || renderer.height !== height || renderer.resolution !== pixelRatio)
      renderer.resize(width, height, pixelRatio);
    renderer.render({ container: this.stage, clearColor: scene.background });
    release();
  }

  destroy(): void {
    this.renderer.destroy({ removeView: true });
  }

  /** Returns what frees the last scene. That waits for the next frame, since pixi holds on to its texture until then. */
  protected abstract load(scene: Scene, screen: Screen): () => void;
}
