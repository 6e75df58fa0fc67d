import { DASHES, type PathStyle, pathsOf } from '../../shared/scene/shape-paths';
import type { ShapeTable } from '../../shared/scene/shapes';

export type CanvasPaths = { style: PathStyle; path: Path2D }[];

export const canvasPathsOf = (shapes: ShapeTable): CanvasPaths =>
  pathsOf(shapes).map(({ style, outline }) => ({ style, path: new Path2D(outline) }));

export function drawPaths(
  context: Pick<CanvasState, 'save' | 'restore'> &
    CanvasDrawPath &
    CanvasPathDrawingStyles &
    CanvasCompositing &
    CanvasFillStrokeStyles,
  paths: CanvasPaths,
): void {
  context.save();
  for (const { style, path } of paths) {
    context.globalAlpha = style.opacity;
    context.fillStyle = context.strokeStyle = style.colour;
    context.lineWidth = style.width;
    context.lineCap = style.look === 'round' ? 'round' : 'butt';
    context.setLineDash(style.look === 'dashed' ? DASHES : []);
    if (style.look === 'filled') context.fill(path);
    else context.stroke(path);
  }
  context.restore();
}
