import type { Label, Scene } from '../scene/scene';
import { DASHES, type PathStyle, pathsOf } from '../scene/shape-paths';
import type { ShapeTable } from '../scene/shapes';
import { type Attributes, fitted, tag, text } from './markup';
import { stripsSvg } from './strips-svg';

function attributesOf({ look, colour, width, opacity }: PathStyle): Attributes {
  const alpha = opacity < 1 ? opacity : undefined;
  if (look === 'filled') return { fill: colour, 'fill-opacity': alpha };
  return {
    stroke: colour,
    'stroke-width': width,
    'stroke-opacity': alpha,
    'stroke-dasharray': look === 'dashed' ? DASHES.join(' ') : undefined,
    'stroke-linecap': look === 'round' ? undefined : 'butt',
  };
}

function shapesSvg(shapes: ShapeTable): string {
  const written = pathsOf(shapes).map(({ style, outline }) => tag('path', { ...attributesOf(style), d: outline }));
  return tag('g', { fill: 'none', 'stroke-linecap': 'round' }, written.join('\n'));
}

function labelSvg({ text: words, x, y, width, colour, background }: Label): string {
  if (!background) return text(fitted(words, width), x, y, { fill: colour });
  return (
    tag('rect', { x, y: y - 9, width, height: 18, rx: 9, fill: background }) +
    text(words, x + width / 2, y, { fill: colour, 'text-anchor': 'middle' })
  );
}

/** A scene in a box, which clips it. */
export function sceneSvg(
  scene: Scene,
  box: { x: number; y: number; width: number; height: number },
  pixelRatio: number,
): string {
  const parts = [stripsSvg(scene, pixelRatio), shapesSvg(scene.shapes), ...scene.labels.map(labelSvg)];
  return tag('svg', { ...box, overflow: 'hidden' }, parts.join('\n'));
}
