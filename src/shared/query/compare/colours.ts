import type { Name } from '../../analysis/compare/names';
import type { Region } from '../../trace/definitions';
import type { Palette } from '../../view/palette';

/** Colours go by name, so B's other names for A's functions need A's colours. */
export function coloursOfRenamed(names: Name[], regionsOfA: Region[], palette: Palette): [string, string][] {
  const inB = new Map(names.map((name) => name.names));
  return regionsOfA.flatMap((region) => {
    const other = inB.get(region.name);
    return other && other !== region.name ? [[other, palette.region(region)]] : [];
  });
}
