import { grouped } from '../base/lists';
import { clamp } from '../base/numbers';
import type { Arrows } from '../query/timeline/arrows';
import type { Stage } from './stage';

/** Two arrows within this width are still drawn firmly. */
const [BURST_WIDTH, ROOM_OF_BURST] = [12, 180];
const NEIGHBOURHOOD = 48;

/** How many pixels each arrow has to itself: their mean, but more where few are near, and fewer in a burst. */
export function roomOfArrows(stage: Stage, { length, from, to, start }: Arrows['arrows'], rows: number) {
  const { range } = stage.request.view;
  const { width } = stage.screen;
  const columnOf = (arrow: number, pixels: number) =>
    Math.floor((start[arrow] * width) / (pixels * (range.to - range.from)));
  const countsOf = (keyOf: (arrow: number) => string | number) => {
    const keys = Array.from({ length }, (_, arrow) => keyOf(arrow));
    const alike = grouped(keys, (key) => key);
    return keys.map((key) => alike.get(key)?.length ?? 1);
  };
  const near = countsOf((arrow) => columnOf(arrow, NEIGHBOURHOOD));
  const inBurst = countsOf(
    (arrow) =>
      `${Math.min(from[arrow], to[arrow])} ${Math.max(from[arrow], to[arrow])} ${columnOf(arrow, BURST_WIDTH)}`,
  );
  return (arrow: number) =>
    Math.min(rows * Math.max(width / length, NEIGHBOURHOOD / near[arrow]), ROOM_OF_BURST / inBurst[arrow]);
}

/** About the share of the screen that the arrows would cover. */
export function inkOfArrows(stage: Stage, { length, from, to, start, end }: Arrows['arrows']): number {
  const { layout, screen, request } = stage;
  const across = (time: number) => clamp(stage.x(time) / request.width, 0, 1) * screen.width;
  const down = (location: number) => clamp(layout.yOf(location) / layout.height, 0, 1) * screen.height;
  let pixels = 0;
  for (let arrow = 0; arrow < length; arrow++)
    pixels += Math.hypot(across(end[arrow]) - across(start[arrow]), down(to[arrow]) - down(from[arrow])) || 0;
  return pixels / (screen.width * screen.height);
}
