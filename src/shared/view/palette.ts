import type { Region } from '../trace/definitions';
import { assignColours } from './assign-colours';
import {
  colourOfShade,
  families,
  familyOf,
  familyOfGroup,
  type Group,
  groupOf,
  restColourOf,
  type Theme,
} from './families';

export { type Group, groupOf, groups, type Theme } from './families';

/** Waiting, waves and the critical path differ in lightness as well as hue, so they stay apart without colour vision. */
const inks = {
  light: {
    background: '#ffffff',
    text: '#1b2230',
    mutedText: '#667085',
    rule: '#c9cfd9',
    /** A row where no call is open. */
    track: '#f3f5f8',
    /** Functions that the user has hidden, and all calls when the colour shows something else. */
    neutral: '#dde2e9',
    wait: '#f6bd45',
    wave: '#9450d2',
    waveFront: '#4b148c',
    criticalPath: '#10141c',
    message: '#27303f',
    backwards: '#e0007a',
    collective: '#0b4552',
    selection: '#0a66e8',
    counterLow: '#eef4d2',
    counterHigh: '#14508c',
    /** Calls against their twins in another run. */
    shorter: '#2a62c4',
    longer: '#cf3a30',
  },
  dark: {
    background: '#16191f',
    text: '#e6e9ef',
    mutedText: '#939cab',
    rule: '#434b5a',
    track: '#1e222a',
    neutral: '#2f3541',
    wait: '#e9b243',
    wave: '#b678f5',
    waveFront: '#e9d2ff',
    criticalPath: '#ffffff',
    message: '#dfe5ef',
    backwards: '#ff5cb0',
    collective: '#a5ecf7',
    selection: '#5cb0ff',
    counterLow: '#1f3354',
    counterHigh: '#d9f0a3',
    shorter: '#5f9bff',
    longer: '#ff6f61',
  },
};

export type Inks = typeof inks.light;

/** Every colour is "#rrggbb". */
export interface Palette extends Inks {
  group(group: Group): string;
  /** Of a group's functions that are not shown one by one. */
  others(group: Group): string;
  region(region: Region): string;
  /** No other function is meant to have its colour. */
  hasOwnColour(region: Region): boolean;
}

const assignments = {
  light: new WeakMap<Region[], Map<string, string>>(),
  dark: new WeakMap<Region[], Map<string, string>>(),
};

/** `colours` are the user's own, by function or group name. Until `costliest` is known, each family has one colour. */
export function paletteOf(theme: Theme, colours: Record<string, string> = {}, costliest?: Region[]): Palette {
  const own = new Map(Object.entries(colours));
  const assigned = costliest && (assignments[theme].get(costliest) ?? assignColours(theme, costliest));
  if (costliest && assigned) assignments[theme].set(costliest, assigned);
  return {
    ...inks[theme],
    group: (group) => own.get(group) ?? colourOfShade(theme, familyOfGroup[group].first),
    others: (group) =>
      own.get(group) ?? colourOfShade(theme, (group === 'MPI' ? families.management : familyOfGroup[group]).rest),
    region: (region) =>
      own.get(region.name) ??
      own.get(groupOf(region)) ??
      assigned?.get(region.name) ??
      (assigned ? restColourOf(theme, region) : colourOfShade(theme, familyOf(region).first)),
    hasOwnColour: (region) =>
      own.has(region.name) || (!own.has(groupOf(region)) && assigned?.has(region.name) === true),
  };
}
