import { searchedRegions, searchMarks, searchShares } from './highlights';
import { allMatches, matchesNear, search, searchWithoutWaits } from './search';

export const searchQueries = {
  search,
  searchWithoutWaits,
  allMatches,
  matchesNear,
  searchShares,
  searchedRegions,
  searchMarks,
};
