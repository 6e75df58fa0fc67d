import { strFromU8 } from 'fflate';
import { maxOf } from '../base/lists';
import { channelsOf, hexOf } from '../scene/colours';
import type { Scene } from '../scene/scene';
import { short, tag } from './markup';
import { encodePng } from './png';

/** Beyond this the calls are finer than the eye can tell, and programs that edit SVG grow slow. */
const MOST_RECTANGLES = 20_000;

/** A path for each colour, in units of columns and device pixels. Null if it takes too many rectangles. */
function asRectangles({ strips, background }: Scene, pixelRatio: number): string | null {
  const { columns, left, right, top, bottom, pixels } = strips;
  const rgbAt = (pixel: number) => (pixels[pixel * 4] << 16) | (pixels[pixel * 4 + 1] << 8) | pixels[pixel * 4 + 2];
  const rectangles: { rgb: number; from: number; to: number; top: number; bottom: number }[] = [];
  /** By first column: the last rectangle that began there. The next strip may continue it. */
  const above: typeof rectangles = [];
  for (let strip = 0; strip < top.length; strip++) {
    for (let from = 0, to = 1; from < columns; from = to++) {
      const rgb = rgbAt(strip * columns + from);
      while (to < columns && rgbAt(strip * columns + to) === rgb) to++;
      const last = above[from];
      if (last?.rgb === rgb && last.to === to && last.bottom === top[strip]) last.bottom = bottom[strip];
      else {
        above[from] = { rgb, from, to, top: top[strip], bottom: bottom[strip] };
        if (rectangles.push(above[from]) > MOST_RECTANGLES) return null;
      }
    }
  }
  const outlines = new Map<number, string>();
  for (const { rgb, from, to, top, bottom } of rectangles) {
    const [y, height] = [short(top * pixelRatio), short((bottom - top) * pixelRatio)];
    outlines.set(rgb, `${outlines.get(rgb) ?? ''}M${from} ${y}h${to - from}v${height}H${from}z`);
  }
  const paths = [...outlines].map(([rgb, d]) =>
    hexOf(rgb) === background ? '' : tag('path', { fill: hexOf(rgb), d }),
  );
  const transform = `translate(${short(left)}) scale(${(right - left) / columns} ${1 / pixelRatio})`;
  // Smoothed edges would leave seams between neighbours.
  return tag('g', { transform, 'shape-rendering': 'crispEdges' }, paths.join(''));
}

/** Steps of four in each channel cannot be seen, and halve the size of a noisy picture. */
const coarsened = (channel: number, ground: number) =>
  channel === ground ? channel : Math.min(255, (channel + 2) & ~3);

function asImage({ strips, background }: Scene, pixelRatio: number): string {
  const { columns, left, right, top, bottom, pixels } = strips;
  const ground = channelsOf(background);
  const empty = Uint8Array.from({ length: columns * 3 }, (_, at) => ground[at % 3]);
  const lowest = maxOf(bottom, 0);
  const lines = new Array<Uint8Array>(Math.round(lowest * pixelRatio)).fill(empty);
  for (let strip = 0; strip < top.length; strip++) {
    const line = new Uint8Array(columns * 3);
    for (let column = 0; column < columns; column++)
      for (let channel = 0; channel < 3; channel++)
        line[column * 3 + channel] = coarsened(pixels[(strip * columns + column) * 4 + channel], ground[channel]);
    lines.fill(line, Math.round(top[strip] * pixelRatio), Math.round(bottom[strip] * pixelRatio));
  }
  return tag('image', {
    x: left,
    width: right - left,
    height: lines.length / pixelRatio,
    preserveAspectRatio: 'none',
    'xlink:href': `data:image/png;base64,${btoa(strFromU8(encodePng(lines), true))}`,
  });
}

/** The calls: as shapes where they are few, or else as one embedded picture. */
export function stripsSvg(scene: Scene, pixelRatio: number): string {
  return asRectangles(scene, pixelRatio) ?? asImage(scene, pixelRatio);
}
