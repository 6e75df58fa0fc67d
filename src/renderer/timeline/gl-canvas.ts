import { BufferImageSource, Mesh, MeshGeometry, Texture, WebGLRenderer } from 'pixi.js';
import type { Scene, Strips } from '../../shared/scene/scene';
import { SceneCanvas, type Screen } from './scene-canvas';
import { quadIndexes, ShapeMesh } from './shape-mesh';

/** A quad for each strip, which takes its colours from the middle of one line of the texture. */
function placeStrips(geometry: MeshGeometry, { left, right, top, bottom }: Strips): void {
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
  Object.assign(geometry, { positions, uvs });
  if (geometry.indices.length !== count * 6) geometry.indices = quadIndexes(count);
}

function textureOf({ columns, top, pixels }: Strips): Texture {
  const source = new BufferImageSource({
    resource: pixels,
    width: columns,
    height: top.length,
    format: 'rgba8unorm',
    alphaMode: 'premultiplied-alpha',
    scaleMode: 'nearest',
  });
  return new Texture({ source });
}

/** Draws through WebGL: all strips in one call, and all shapes in another. */
export class GlCanvas extends SceneCanvas<WebGLRenderer> {
  private readonly shapes = new ShapeMesh();
  private readonly strips = new Mesh({ geometry: new MeshGeometry({}), texture: Texture.EMPTY, blendMode: 'none' });

  constructor() {
    super(new WebGLRenderer());
    this.strips.geometry.batchMode = 'no-batch';
    this.stage.addChild(this.strips, this.shapes.mesh);
  }

  override get isLost(): boolean {
    return this.renderer.context.isLost;
  }

  protected load({ strips, shapes }: Scene, screen: Screen): () => void {
    this.shapes.set(shapes, screen);
    this.strips.visible = strips.top.length > 0;
    const replaced = this.strips.texture;
    if (this.strips.visible) {
      placeStrips(this.strips.geometry, strips);
      this.strips.texture = textureOf(strips);
    }
    return () => {
      if (replaced !== this.strips.texture && replaced !== Texture.EMPTY) replaced.destroy(true);
    };
  }
}
