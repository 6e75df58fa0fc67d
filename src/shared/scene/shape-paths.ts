import { hexOf } from './colours';
import { ShapeKind, type ShapeTable } from './shapes';

/** The lengths of a dash and of the gap after it. */
export const DASHES = [4, 3];

export interface PathStyle {
  look: 'round' | 'dashed' | 'filled' | 'square';
  colour: string;
  width: number;
  opacity: number;
}

const looks = {
  [ShapeKind.line]: 'round',
  [ShapeKind.dashed]: 'dashed',
  [ShapeKind.head]: 'filled',
  [ShapeKind.bar]: 'square',
} as const;

/** To a tenth of a pixel, since arrows come by the thousand. */
const pair = (x: number, y: number) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

function outlineOf({ kind, x0, y0, x1, y1, width }: ShapeTable, shape: number): string {
  const [dx, dy] = [x1[shape] - x0[shape], y1[shape] - y0[shape]];
  if (kind[shape] !== ShapeKind.head) return `M${pair(x0[shape], y0[shape])}l${pair(dx, dy)}`;
  const half = width[shape] / 2 / (Math.hypot(dx, dy) || 1);
  const [acrossX, acrossY] = [-dy * half, dx * half];
  return `M${pair(x1[shape], y1[shape])}l${pair(acrossX - dx, acrossY - dy)} ${pair(-2 * acrossX, -2 * acrossY)}z`;
}

/**
 * The shapes in SVG's notation for paths. Those of one style that follow each other share a path, and so do the shafts
 * and the heads of a run of arrows.
 */
export function pathsOf(shapes: ShapeTable): { style: PathStyle; outline: string }[] {
  const paths: { key: string; style: PathStyle; outline: string }[] = [];
  for (let shape = 0; shape < shapes.length; shape++) {
    const look = looks[shapes.kind[shape] as keyof typeof looks];
    const width = look === 'filled' ? 0 : shapes.width[shape];
    const style = { look, colour: hexOf(shapes.colour[shape]), width, opacity: shapes.opacity[shape] };
    const key = Object.values(style).join();
    const [before, last] = [paths.at(-2), paths.at(-1)];
    const isArrow = look === 'filled' || last?.style.look === 'filled';
    const path = last?.key === key ? last : before?.key === key && isArrow && before;
    if (path) path.outline += outlineOf(shapes, shape);
    else paths.push({ key, style, outline: outlineOf(shapes, shape) });
  }
  return paths;
}
