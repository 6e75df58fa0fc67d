import { PILL_HEIGHT } from '../scene/notes';
import type { Drawing, Label } from '../scene/scene';
import { DASHES, type PathStyle, pathsOf } from '../scene/shape-paths';
import type { ShapeTable } from '../scene/shapes';
import { type Attributes, fitted, tag, text } from './markup';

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
    tag('rect', { x, y: y - PILL_HEIGHT / 2, width, height: PILL_HEIGHT, rx: PILL_HEIGHT / 2, fill: background }) +
    text(words, x + width / 2, y, { fill: colour, 'text-anchor': 'middle' })
  );
}

/** Shapes and labels in a box, which clips them, over what lies `below`. */
export function drawingSvg(
  { shapes, labels }: Drawing,
  box: { x: number; y: number; width: number; height: number },
  below = '',
): string {
  return tag('svg', { ...box, overflow: 'hidden' }, [below, shapesSvg(shapes), ...labels.map(labelSvg)].join('\n'));
}
