import { CanvasRenderer, CanvasSource, Container, Rectangle, RenderContainer, Sprite, Texture } from 'pixi.js';
import type { Scene, Strips } from '../../shared/scene/scene';
import { type CanvasPaths, canvasPathsOf, drawPaths } from './draw-paths';
import { SceneCanvas } from './scene-canvas';

/** A sprite for each strip, which stretches one line of the picture. */
function stripSprites({ columns, left, right, top, bottom, pixels }: Strips): Sprite[] {
  if (top.length === 0) return [];
  const canvas = Object.assign(document.createElement('canvas'), { width: columns, height: top.length });
  const bytes = new Uint8ClampedArray(pixels.buffer as ArrayBuffer, pixels.byteOffset, pixels.length);
  canvas.getContext('2d')?.putImageData(new ImageData(bytes, columns), 0, 0);
  const source = new CanvasSource({ resource: canvas, scaleMode: 'nearest' });
  return top.map((y, strip) => {
    const texture = new Texture({ source, frame: new Rectangle(0, strip, columns, 1) });
    return new Sprite({ texture, x: left, y, width: right - left, height: bottom[strip] - y });
  });
}

/** Draws without WebGL, which browsers switch off where there is no GPU. */
export class PlainCanvas extends SceneCanvas<CanvasRenderer> {
  private readonly strips = this.stage.addChild(new Container());
  private paths: CanvasPaths = [];

  constructor() {
    super(new CanvasRenderer());
    this.stage.addChild(new RenderContainer(() => this.drawShapes()));
  }

  protected load({ strips, shapes }: Scene): () => void {
    const replaced = this.strips.removeChildren() as Sprite[];
    for (const sprite of stripSprites(strips)) this.strips.addChild(sprite);
    this.paths = canvasPathsOf(shapes);
    return () => {
      const source = replaced[0]?.texture.source;
      for (const sprite of replaced) sprite.destroy({ texture: true });
      source?.destroy();
    };
  }

  private drawShapes(): void {
    const { canvasContext, resolution } = this.renderer;
    const context = canvasContext.activeContext;
    context.setTransform(resolution, 0, 0, resolution, 0, 0);
    drawPaths(context, this.paths);
  }
}
