import { RUNTIME, WORK } from '../index/cells';
import { shortNames } from '../text/short-names';
import type { Region, RegionIndex } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import { families, familyOf, isInactive } from '../view/families';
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

/** A pixel's bytes are red, green, blue and opacity, and every machine that runs Chromium is little-endian. */
export const pixelOf = (red: number, green: number, blue: number): number =>
  red | (green << 8) | (blue << 16) | (255 << 24);

export const pixelOfColour = (colour: string): number => pixelOf(...channelsOf(colour));

const OWN_IN_MIXTURE = 0.2;
const stackingOrder = Object.values(families);

/** The functions that one entry of the legend stands for. */
export interface Swatch {
  colour: string;
  /** What they are called together, or null if they have no colour of their own. */
  label: string | null;
  /** They are all of a family that have no colour of their own. */
  isRest?: boolean;
  isRuntime: boolean;
  regions: RegionIndex[];
}

/** The colour of each region in one view. */
export class Colouring {
  readonly palette: Palette;
  /** In the order in which they are stacked, from the bottom. */
  readonly swatches: Swatch[];
  /** The functions that do not share the look of their family. */
  readonly singledOut: RegionIndex[];
  /** Each is by region. */
  readonly swatchOf: Int32Array;
  readonly rgbs: Int32Array;
  readonly kinds: Uint8Array;
  readonly names: string[];
  /** One for each region, then one more for each where it only leads a mixture. */
  readonly pixels: Int32Array;
  private readonly hidden: Set<string>;

  constructor(
    readonly regions: Region[],
    theme: Theme,
    private readonly view: Pick<View, 'colours' | 'colourBy' | 'hiddenFunctions'>,
    costliest: Region[] | undefined,
  ) {
    this.palette = paletteOf(theme, view.colours, costliest);
    this.hidden = new Set(view.hiddenFunctions);
    this.names = shortNames(regions);
    this.kinds = Uint8Array.from(regions, (region) => (isRuntime(region) ? RUNTIME : WORK));
    this.swatches = this.sortedSwatches(costliest ?? []);
    this.singledOut = [...regions.keys()].filter(
      (at) => this.isHidden(regions[at]) || this.palette.hasOwnColour(regions[at]),
    );
    this.swatchOf = new Int32Array(regions.length);
    this.rgbs = new Int32Array(regions.length);
    this.pixels = new Int32Array(regions.length * 2);
    for (const [swatch, { colour, label, regions: members }] of this.swatches.entries()) {
      const own = channelsOf(colour);
      const keepsOwn = label === null || isInactive(regions[members[0]]);
      const group = keepsOwn ? own : channelsOf(this.palette.group(groupOf(regions[members[0]])));
      const [red, green, blue] = own.map((channel, at) =>
        Math.round(channel * OWN_IN_MIXTURE + group[at] * (1 - OWN_IN_MIXTURE)),
      );
      for (const region of members) {
        this.swatchOf[region] = swatch;
        this.rgbs[region] = rgbOf(colour);
        this.pixels[region] = pixelOf(...own);
        this.pixels[regions.length + region] = pixelOf(red, green, blue);
      }
    }
  }

  isHidden(region: Region): boolean {
    return this.hidden.has(region.name);
  }

  private lookOf(index: RegionIndex): Pick<Swatch, 'label' | 'colour' | 'isRest'> {
    const { palette, view } = this;
    const [region, { by }] = [this.regions[index], view.colourBy];
    const group = groupOf(region);
    if (this.isHidden(region) || (by !== 'function' && by !== 'group')) return { label: null, colour: palette.neutral };
    if (by === 'group') return { label: group, colour: palette.group(group) };
    const colour = palette.region(region);
    if (palette.hasOwnColour(region)) return { label: this.names[index], colour };
    return Object.hasOwn(view.colours, group)
      ? { label: group, colour }
      : { label: familyOf(region).others, colour, isRest: true };
  }

  /** Work lies under the runtimes' calls, and within a family the costlier function lies lower. */
  private sortedSwatches(costliest: Region[]): Swatch[] {
    const swatches = new Map<string, Swatch>();
    for (const region of this.regions.keys()) {
      const swatch = { ...this.lookOf(region), isRuntime: this.kinds[region] === RUNTIME, regions: [region] };
      const key = `${swatch.colour} ${swatch.isRuntime} ${swatch.label}`;
      if (!swatches.get(key)?.regions.push(region)) swatches.set(key, swatch);
    }
    const places = new Map(costliest.map(({ name }, place) => [name, place]));
    const leader = ({ regions }: Swatch) => this.regions[regions[0]];
    const familyPlace = (swatch: Swatch) => stackingOrder.indexOf(familyOf(leader(swatch)));
    const place = (swatch: Swatch) =>
      (this.palette.hasOwnColour(leader(swatch)) ? places.get(leader(swatch).name) : null) ?? places.size;
    return [...swatches.values()].sort(
      (a, b) => Number(a.isRuntime) - Number(b.isRuntime) || familyPlace(a) - familyPlace(b) || place(a) - place(b),
    );
  }
}
