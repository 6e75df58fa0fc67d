import { useMode as addMode, differenceCiede2000, filterDeficiencyDeuter, modeLab65, modeRgb } from 'culori/fn';
import type { Region } from '../trace/definitions';
import { colourOfShade, families, familyOf, isInactive, shades, type Theme } from './families';

/** So many functions are sure of a colour that differs from all others. The next ones get one while there are some. */
export const SURE_OF_A_COLOUR = 8;
/** In CIEDE2000: as most people see them, and under deuteranopia, the commonest colour blindness. */
const LEAST_DIFFERENCE = { plain: 15, colourBlind: 8 };

const [toRgb, toLab] = [addMode(modeRgb), addMode(modeLab65)];
const [difference, withoutGreen] = [differenceCiede2000(), filterDeficiencyDeuter(1)];

function looksOf(colour: string) {
  const rgb = toRgb(colour) as NonNullable<ReturnType<typeof toRgb>>;
  return { plain: toLab(rgb), colourBlind: toLab(withoutGreen(rgb)) };
}

const looks = new Map<string, ReturnType<typeof looksOf>>();

function areDistinct(...pair: [string, string]): boolean {
  const [a, b] = pair.map((colour) => looks.get(colour) ?? looks.set(colour, looksOf(colour)).get(colour));
  return (['plain', 'colourBlind'] as const).every(
    (eye) => a && b && difference(a[eye], b[eye]) >= LEAST_DIFFERENCE[eye],
  );
}

/** Gives the costliest functions colours of their own, by name. Each takes the first that differs from all before it. */
export function assignColours(theme: Theme, costliest: Region[]): Map<string, string> {
  const { pale, otherReds, faint, ...lines } = shades[theme];
  // These stand for a family, so they are the last that another function may take.
  const shared = Object.values(families).flatMap(({ first, rest }) =>
    [first, rest].map((shade) => colourOfShade(theme, shade)),
  );
  const signals = [families.messages, families.requests, families.collectives].map(({ first }) =>
    colourOfShade(theme, first),
  );
  const assigned = new Map(costliest.filter(isInactive).map(({ name }) => [name, faint[0]]));
  for (const [place, region] of costliest.entries()) {
    const { first } = familyOf(region);
    if (assigned.has(region.name)) continue;
    const line = shades[theme][first[0]];
    const unmistakable = line.filter(
      (colour) => !shared.includes(colour) && signals.every((signal) => areDistinct(colour, signal)),
    );
    // Red is the last that anything but communication may be.
    const { reds, ...others } = lines;
    const lastResort = place < SURE_OF_A_COLOUR ? [...line, ...Object.values(others).flat(), ...reds] : [];
    const taken = [...assigned.values()];
    const colour = [colourOfShade(theme, first), ...unmistakable, ...lastResort].find((candidate) =>
      taken.every((other) => areDistinct(candidate, other)),
    );
    if (colour) assigned.set(region.name, colour);
  }
  return assigned;
}
