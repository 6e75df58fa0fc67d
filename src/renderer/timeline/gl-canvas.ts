import { BufferImageSource, Mesh, MeshGeometry, Texture, WebGLRenderer } from 'pixi.js';
import type { Scene, Strips } from '../../shared/scene/scene';
import type { Projection } from './projection';
import { SceneCanvas, type Screen } from './scene-canvas';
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

/** Draws through WebGL: all strips in one call, and all shapes in another. */
export class GlCanvas extends SceneCanvas<WebGLRenderer> {
  private readonly shapes = new ShapeMesh();
  private strips: Mesh | undefined;

  constructor() {
    super(new WebGLRenderer());
    this.stage.addChild(this.shapes.mesh);
  }

  override get isLost(): boolean {
    return this.renderer.context.isLost;
  }

  protected load({ strips, shapes }: Scene): () => void {
    const replaced = this.strips;
    replaced?.removeFromParent();
    this.strips = strips.top.length > 0 ? this.stage.addChildAt(stripMesh(strips), 0) : undefined;
    this.shapes.set(shapes);
    return () => destroyStrips(replaced);
  }

  protected project(projection: Projection, { width, height, pixelRatio }: Screen): void {
    this.strips?.scale.set(projection.scaleX, projection.scaleY);
    this.strips?.position.set(projection.x0, projection.y0);
    this.shapes.project(projection, width, height, pixelRatio);
  }
}
