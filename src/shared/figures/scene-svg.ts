import type { Label, Scene } from '../scene/scene';
import { ShapeKind, type ShapeTable } from '../scene/shapes';
import { type Attributes, fitted, tag, text } from './markup';
import { hexOf, stripsSvg } from './strips-svg';

export const DASHES = '4 3';

/** To a tenth of a pixel, since arrows come by the thousand. */
const pair = (x: number, y: number) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

function outlineOf({ kind, x0, y0, x1, y1, width }: ShapeTable, shape: number): string {
  const [dx, dy] = [x1[shape] - x0[shape], y1[shape] - y0[shape]];
  if (kind[shape] !== ShapeKind.head) return `M${pair(x0[shape], y0[shape])}l${pair(dx, dy)}`;
  const half = width[shape] / 2 / (Math.hypot(dx, dy) || 1);
  const [acrossX, acrossY] = [-dy * half, dx * half];
  return `M${pair(x1[shape], y1[shape])}l${pair(acrossX - dx, acrossY - dy)} ${pair(-2 * acrossX, -2 * acrossY)}z`;
}

function styleOf({ kind, colour, width, opacity }: ShapeTable, shape: number): Attributes {
  const [paint, alpha] = [hexOf(colour[shape]), opacity[shape] < 1 ? opacity[shape] : undefined];
  if (kind[shape] === ShapeKind.head) return { fill: paint, 'fill-opacity': alpha };
  const dashes = kind[shape] === ShapeKind.dashed ? { 'stroke-dasharray': DASHES, 'stroke-linecap': 'butt' } : {};
  return { stroke: paint, 'stroke-width': width[shape], 'stroke-opacity': alpha, ...dashes };
}

/** Shapes of one style that follow each other share a path, and so do the shafts and the heads of a run of arrows. */
function shapesSvg(shapes: ShapeTable): string {
  const paths: { key: string; style: Attributes; d: string }[] = [];
  for (let shape = 0; shape < shapes.length; shape++) {
    const style = styleOf(shapes, shape);
    const key = JSON.stringify(style);
    const [before, last] = [paths.at(-2), paths.at(-1)];
    const path = last?.key === key ? last : before?.key === key && (style.fill || last?.style.fill) && before;
    if (path) path.d += outlineOf(shapes, shape);
    else paths.push({ key, style, d: outlineOf(shapes, shape) });
  }
  const written = paths.map(({ style, d }) => tag('path', { ...style, d }));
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
