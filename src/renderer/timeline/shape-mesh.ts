import { Buffer, BufferUsage, Geometry, Mesh, Shader } from 'pixi.js';
import { ShapeKind, type ShapeTable } from '../../shared/scene/shapes';
import type { Screen } from './scene-canvas';

// Each shape is one quad around its segment. Its edges are smoothed by their distance from the segment, since
// multisampling is slow without a GPU.
const vertex = `
  attribute vec4 aEnds;
  attribute vec4 aStyle; // width, kind, along (0 or 1), across (-1 or 1)
  attribute vec4 aColour;
  uniform vec3 uScreen; // width, height, pixel ratio
  varying vec4 vColour;
  varying vec4 vPlace; // along, across, length and radius, in the screen's own pixels
  varying vec2 vKind; // kind, pixel ratio
  void main() {
    vec2 from = aEnds.xy;
    vec2 to = aEnds.zw;
    float size = distance(from, to);
    vec2 along = size > 0.001 ? (to - from) / size : vec2(1.0, 0.0);
    float reach = aStyle.x / 2.0 + 1.0;
    vec2 corner = vec2(mix(-reach, size + reach, aStyle.z), aStyle.w * reach);
    vec2 point = from + along * corner.x + vec2(-along.y, along.x) * corner.y;
    gl_Position = vec4(point / uScreen.xy * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
    vColour = vec4(aColour.rgb * aColour.a, aColour.a);
    vPlace = vec4(corner, size, aStyle.x / 2.0) * uScreen.z;
    vKind = vec2(aStyle.y, uScreen.z);
  }`;

const fragment = `
  precision highp float;
  varying vec4 vColour;
  varying vec4 vPlace;
  varying vec2 vKind;
  void main() {
    float beyond = max(-vPlace.x, vPlace.x - vPlace.z);
    float outside = length(vec2(max(beyond, 0.0), vPlace.y)) - vPlace.w;
    if (abs(vKind.x - ${ShapeKind.head}.0) < 0.5) {
      outside = max(beyond, abs(vPlace.y) - vPlace.w * (1.0 - vPlace.x / max(vPlace.z, 0.001)));
    } else if (abs(vKind.x - ${ShapeKind.bar}.0) < 0.5) {
      outside = max(beyond, abs(vPlace.y) - vPlace.w);
    } else if (abs(vKind.x - ${ShapeKind.dashed}.0) < 0.5) {
      outside = max(outside, (abs(mod(vPlace.x / vKind.y, 7.0) - 3.5) - 2.0) * vKind.y);
    }
    gl_FragColor = vColour * clamp(0.5 - outside, 0.0, 1.0);
  }`;

const FLOATS_PER_VERTEX = 12;

/** Two triangles for each four vertices. */
export function quadIndexes(quads: number): Uint32Array {
  const corners = [0, 1, 2, 2, 1, 3];
  const indexes = new Uint32Array(quads * 6);
  for (let at = 0; at < indexes.length; at++) indexes[at] = 4 * Math.floor(at / 6) + corners[at % 6];
  return indexes;
}

function verticesOf({ length, kind, x0, y0, x1, y1, width, colour, opacity }: ShapeTable): Float32Array {
  const vertices = new Float32Array(length * 4 * FLOATS_PER_VERTEX);
  for (let shape = 0, at = 0; shape < length; shape++) {
    for (let corner = 0; corner < 4; corner++) {
      vertices[at++] = x0[shape];
      vertices[at++] = y0[shape];
      vertices[at++] = x1[shape];
      vertices[at++] = y1[shape];
      vertices[at++] = width[shape];
      vertices[at++] = kind[shape];
      vertices[at++] = corner & 1;
      vertices[at++] = corner < 2 ? -1 : 1;
      for (let shift = 16; shift >= 0; shift -= 8) vertices[at++] = ((colour[shape] >> shift) & 255) / 255;
      vertices[at++] = opacity[shape];
    }
  }
  return vertices;
}

/** All lines, arrows and dots of a picture, in one draw call. */
export class ShapeMesh {
  private readonly vertices = new Buffer({
    data: new Float32Array(0),
    usage: BufferUsage.VERTEX | BufferUsage.COPY_DST,
  });
  private readonly shader = Shader.from({
    gl: { vertex, fragment },
    resources: {
      view: {
        uScreen: { value: new Float32Array(3), type: 'vec3<f32>' },
      },
    },
  });
  readonly mesh = new Mesh({
    shader: this.shader,
    geometry: new Geometry({
      attributes: Object.fromEntries(
        ['aEnds', 'aStyle', 'aColour'].map((name, at) => [
          name,
          { buffer: this.vertices, format: 'float32x4', stride: FLOATS_PER_VERTEX * 4, offset: at * 16 } as const,
        ]),
      ),
      indexBuffer: new Uint32Array(0),
    }),
  });

  set(shapes: ShapeTable, { width, height, pixelRatio }: Screen): void {
    this.mesh.visible = shapes.length > 0;
    this.vertices.data = verticesOf(shapes);
    this.mesh.geometry.indexBuffer.data = quadIndexes(shapes.length);
    const { view } = this.shader.resources;
    view.uniforms.uScreen.set([width, height, pixelRatio]);
    view.update();
  }
}
