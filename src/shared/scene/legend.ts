import { groupBy, maxBy, sumOf } from '../base/lists';
import type { Colouring } from './colours';
import type { LegendEntry } from './scene';

/** Of all that is painted. A function with less changes no pixel enough to be seen. */
const LEAST_SHARE = 0.0002;

/** A colour of waiting, and by swatch the area that is drawn in it instead. */
export interface Cover {
  colour: string;
  areas: Float64Array;
}

/** The colour of waiting that most of some swatches' `area` is drawn in, if there is one. */
function coverOf(covers: Cover[], swatches: number[], area: number): Pick<LegendEntry, 'waitColour'> {
  const covered = ({ areas }: Cover) => sumOf(swatches, (swatch) => areas[swatch]);
  return area > 0 && sumOf(covers, covered) > area / 2 ? { waitColour: maxBy(covers, covered).colour } : {};
}

/**
 * An entry for each colour that is painted, the largest area first. Both lists of areas are by region. Those of lanes
 * come last, or `main` would always lead.
 */
export function legendOfAreas(
  { swatches, swatchOf, regions, names }: Colouring,
  rows: Float64Array,
  lanes: Float64Array,
  covers: Cover[],
  /** No function's area went to another of its family. */
  isExact: boolean,
): LegendEntry[] {
  const least = LEAST_SHARE * sumOf(rows);
  // The tints of "Other computation" are one entry.
  return groupBy(swatches, (swatch) => (swatch.isRest ? swatch.label : swatch))
    .flatMap((alike) => {
      const [{ label, isRest }, members] = [alike[0], alike.flatMap((swatch) => swatch.regions)];
      const painted = members.filter((region) => rows[region] + lanes[region] > 0);
      const [area, laneArea] = [rows, lanes].map((areas) => sumOf(painted, (region) => areas[region]));
      if (label === null || area + laneArea <= least) return [];
      const [only] = painted;
      const isOne = painted.every((region) => regions[region].name === regions[only].name);
      // "Other collectives" says less than the name of the only one in view.
      const isNamed = isOne && (label === names[only] || (isExact && isRest));
      const look = isNamed ? { label: names[only], title: regions[only].name } : { label };
      const { colour } = swatches[swatchOf[only]];
      const cover = coverOf(
        covers,
        alike.map(({ regions }) => swatchOf[regions[0]]),
        area,
      );
      return {
        area,
        isLast: isRest === true && !isNamed,
        entry: { ...look, ...cover, colour, symbol: 'area' as const },
      };
    })
    .sort((a, b) => Number(a.isLast) - Number(b.isLast) || b.area - a.area)
    .map(({ entry }) => entry);
}
