import { RUNTIME, WORK } from '../index/cells';
import type { Region } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import { groupOf, type Palette, paletteOf, type Theme } from '../view/palette';
import type { View } from '../view/view';

/** From "#rrggbb" to 0xrrggbb. */
export function rgbOf(colour: string): number {
  return Number.parseInt(colour.slice(1), 16);
}

export const hexOf = (rgb: number): string => `#${rgb.toString(16).padStart(6, '0')}`;

export type Channels = [red: number, green: number, blue: number];

export function channelsOf(colour: string): Channels {
  const rgb = rgbOf(colour);
  return [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
}

const OWN_IN_MIXTURE = 0.2;

/** The colour of each region in one view. */
export class Colouring {
  readonly palette: Palette;
  /** Three for each region, then three more for each where it only leads a mixture. */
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
    this.channels = new Float32Array(regions.length * 6);
    for (const [index, region] of regions.entries()) {
      const key = this.keyOf(region);
      const own = channelsOf(key?.colour ?? this.palette.neutral);
      const group = key ? channelsOf(this.palette.group(groupOf(region))) : own;
      const mixed = own.map((channel, at) => channel * OWN_IN_MIXTURE + group[at] * (1 - OWN_IN_MIXTURE));
      this.channels.set(own, index * 3);
      this.channels.set(mixed, (regions.length + index) * 3);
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
