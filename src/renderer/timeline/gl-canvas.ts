import 'pixi.js/unsafe-eval';
import { BufferImageSource, Container, Mesh, MeshGeometry, Texture, Ticker, WebGLRenderer } from 'pixi.js';
import type { Scene, Strips } from '../../shared/scene/scene';
import type { Projection } from './projection';
import { quadIndexes, ShapeMesh } from './shape-mesh';

/** A quad for each strip, which takes its colours from the middle of one line of the texture. */
function stripMesh({ columns, left, right, top, bottom, pixels }: Strips): Mesh {
  const count = top.length;
  const positions = new Float32Array(count * 8);
  const uvs = new Float32Array(count * 8);
  for (let vertex = 0; vertex < count * 4; vertex++) {
    const strip = vertex >> 2;
    positions[2 * vertex] = vertex & 1 ? right : left;
    positions[2 * vertex + 1] = vertex & 2 ? bottom[strip] : top[strip];
    uvs[2 * vertex] = vertex & 1;
    uvs[2 * vertex + 1] = (strip + 0.5) / count;
  }
  const source = new BufferImageSource({
    resource: pixels,
    width: columns,
    height: count,
    format: 'rgba8unorm',
    alphaMode: 'premultiplied-alpha',
    scaleMode: 'nearest',
  });
  const geometry = new MeshGeometry({ positions, uvs, indices: quadIndexes(count) });
  geometry.batchMode = 'no-batch';
  return new Mesh({ geometry, texture: new Texture({ source }), blendMode: 'none' });
}

function destroyStrips(mesh: Mesh | undefined): void {
  const geometry = mesh?.geometry;
  mesh?.destroy({ texture: true, textureSource: true });
  geometry?.destroy(true);
}

let prepared: Promise<GlCanvas> | undefined;

/** Shows a scene's strips and shapes through WebGL. It draws only when told to. */
export class GlCanvas {
  private readonly stage = new Container();
  private readonly shapes = new ShapeMesh();
  private strips: Mesh | undefined;
  private scene: Scene | undefined;

  private constructor(private readonly renderer: WebGLRenderer) {
    this.stage.addChild(this.shapes.mesh);
  }

  /** Makes the first canvas while the window waits for the engine, since the first takes longest. */
  static prepare(): void {
    prepared = GlCanvas.create();
    prepared.catch(() => {});
  }

  static take(): Promise<GlCanvas> {
    const canvas = prepared ?? GlCanvas.create();
    prepared = undefined;
    return canvas;
  }

  private static async create(): Promise<GlCanvas> {
    const renderer = new WebGLRenderer();
    await renderer.init({
      antialias: false,
      eventFeatures: { move: false, click: false, wheel: false },
      gcActive: false,
    });
    // pixi's input and housekeeping are not used, and would run on every frame even when nothing changes.
    renderer.events.setTargetElement(null as never);
    Ticker.system.stop();
    return new GlCanvas(renderer);
  }

  get element(): HTMLCanvasElement {
    return this.renderer.canvas;
  }

  get isLost(): boolean {
    return this.renderer.context.isLost;
  }

  draw(scene: Scene, projection: Projection, width: number, height: number, pixelRatio: number): void {
    const { renderer } = this;
    const replaced = scene === this.scene ? undefined : this.load(scene);
    if (renderer.width !== width || renderer.height !== height || renderer.resolution !== pixelRatio) {
      renderer.resize(width, height, pixelRatio);
    }
    this.strips?.scale.set(projection.scaleX, projection.scaleY);
    this.strips?.position.set(projection.x0, projection.y0);
    this.shapes.project(projection, width, height, pixelRatio);
    renderer.render({ container: this.stage, clearColor: scene.background });
    // Only now has pixi's shader let go of the old texture.
    destroyStrips(replaced);
  }

  destroy(): void {
    this.renderer.destroy({ removeView: true });
  }

  /** Returns the strips that it replaces. */
  private load(scene: Scene): Mesh | undefined {
    const replaced = this.strips;
    replaced?.removeFromParent();
    this.scene = scene;
    this.strips = scene.strips.top.length > 0 ? this.stage.addChildAt(stripMesh(scene.strips), 0) : undefined;
    this.shapes.set(scene.shapes);
    return replaced;
  }
}
