import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { firstAtLeast } from '../../base/sorted';
import { FULL_SHARE } from '../../index/cells';
import { coverMatches } from '../../search/coverage';
import { criteriaOf } from '../../search/criteria';
import { Scanner } from '../../search/scanner';
import { correctedTime } from '../../trace/clock-map';
import type { TimeRange } from '../../trace/definitions';
import { shareTile, type TileAddress } from '../timeline/share-tile';
import { prepareSearch, type SearchScope } from './search';

/**
 * A cell without a match is 1, so that it differs from a tile that is not there yet. One with any match, however
 * short, is from 2 up to 255 for a match that fills it.
 */
export const searchShares = defineQuery({
  needs: { waits: waitsLayer },
  run({ trace, waits }, { text, ...address }: TileAddress & { text: string }) {
    const scanner = new Scanner(trace, criteriaOf(trace, text), waits);
    const { ranks } = scanner.criteria;
    return shareTile(trace, address, (location, row) => {
      const { rank } = trace.definitions.locations[location];
      if (ranks[firstAtLeast(ranks, rank)] === rank)
        coverMatches(scanner, location, row.range, (from, to) => row.add(from, Math.max(to, from + 0.01)));
      const { shares } = row;
      for (let cell = 0; cell < shares.length; cell++)
        shares[cell] = (shares[cell] > 0 ? 2 + shares[cell] * (FULL_SHARE - 2) : 1) / FULL_SHARE;
    });
  },
});

/** By region, 1 if its name matches. */
export const searchedRegions = defineQuery({
  needs: {},
  run: ({ trace }, { text }: { text: string }) => criteriaOf(trace, text).regions.slice(),
});

const BINS = 600;

/** For each of some equal parts of a range, 1 if a match is open in it. */
export const searchMarks = defineQuery({
  needs: { waits: waitsLayer },
  run({ trace, waits }, { range, ...scope }: SearchScope & { range: TimeRange }): Uint8Array {
    const { scanner, locations } = prepareSearch(trace, waits, scope);
    const marks = new Uint8Array(BINS);
    if (!scanner.criteria.paths.includes(1)) return marks;
    const perTick = BINS / Math.max(1, range.to - range.from);
    const binOf = (time: number) => Math.max(0, Math.min(BINS - 1, Math.floor((time - range.from) * perTick)));
    for (const location of locations) {
      const { pages } = trace.blockOf(location);
      const binAt = (raw: number) => binOf(correctedTime(trace.clock, location, raw));
      // Where matches are dense, the first rank marks everything, and no other page is read.
      const isOpen = (page: number) => marks.subarray(binAt(pages.start[page]), binAt(pages.end[page]) + 1).includes(0);
      const all = trace.pagesOf(location, 'steps');
      for (let first = all.first, end = first; first < all.end; first = end + 1) {
        for (end = first; end < all.end && isOpen(end); ) end++;
        if (end === first) continue;
        scanner.scan(location, { first, end }, 'open', (_, start, end) => {
          for (let bin = binOf(start), last = binOf(end); bin <= last; bin++) marks[bin] = 1;
        });
      }
    }
    return marks;
  },
});
