import { NONE, type Region, type RegionIndex } from '../../trace/definitions';
import { type Group, groupOf, groups } from '../../view/palette';

/** One band of a stacked chart: a function, or with NONE all other functions of a group. */
export interface Series {
  region: RegionIndex;
  group: Group;
}

const MOST_FUNCTIONS = 10;
/** Of the largest weight. A thinner band could not be seen. */
const LEAST_SHARE = 0.01;

/** The costliest functions and the rest of each group, in the order of the groups. `weights` is by region. */
export function chooseSeries(regions: Region[], weights: Float64Array): { series: Series[]; ofRegion: Int32Array } {
  const ranked = [...regions.keys()].filter((region) => weights[region] > 0).sort((a, b) => weights[b] - weights[a]);
  const series: Series[] = [];
  const ofRegion = new Int32Array(regions.length).fill(NONE);
  for (const group of groups) {
    let others = NONE;
    for (const [place, region] of ranked.entries()) {
      if (groupOf(regions[region]) !== group) continue;
      const isNamed = place < MOST_FUNCTIONS && weights[region] >= LEAST_SHARE * weights[ranked[0]];
      if (!isNamed && others === NONE) others = series.push({ region: NONE, group }) - 1;
      ofRegion[region] = isNamed ? series.push({ region, group }) - 1 : others;
    }
  }
  return { series, ofRegion };
}
