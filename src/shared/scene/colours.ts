import { RUNTIME, WORK } from '../index/cells';
import type { Region } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import { groupOf, type Palette, paletteOf, type Theme } from './palette';
import type { View } from './view';

/** From "#rrggbb" to 0xrrggbb. */
export function rgbOf(colour: string): number {
  return Number.parseInt(colour.slice(1), 16);
}

export function channelsOf(colour: string): [red: number, green: number, blue: number] {
  const rgb = rgbOf(colour);
  return [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
}

/** The colour of each region in one view. */
export class Colouring {
  readonly palette: Palette;
  /** Three for each region. */
  readonly channels: Float32Array;
  readonly kinds: Uint8Array;
  private readonly hidden: Set<string>;
  private readonly by: View['colourBy']['by'];

  constructor(
    readonly regions: Region[],
    theme: Theme,
    view: Pick<View, 'colours' | 'colourBy' | 'hiddenFunctions'>,
  ) {
    this.palette = paletteOf(theme, view.colours);
    this.hidden = new Set(view.hiddenFunctions);
    this.by = view.colourBy.by;
    this.kinds = Uint8Array.from(regions, (region) => (isRuntime(region) ? RUNTIME : WORK));
    this.channels = new Float32Array(regions.length * 3);
    for (const [index, region] of regions.entries()) {
      this.channels.set(channelsOf(this.keyOf(region)?.colour ?? this.palette.neutral), index * 3);
    }
  }

  isHidden(region: Region): boolean {
    return this.hidden.has(region.name);
  }

  /** What the legend says of a region, or null if it has no colour of its own. */
  keyOf(region: Region): { label: string; colour: string } | null {
    if (this.isHidden(region)) return null;
    if (this.by === 'function') return { label: region.name, colour: this.palette.region(region) };
    return this.by === 'group' ? { label: groupOf(region), colour: this.palette.group(groupOf(region)) } : null;
  }
}
