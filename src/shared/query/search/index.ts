import { searchedRegions, searchMarks, searchShares } from './highlights';
import { matchesNear, search, searchWithoutWaits } from './search';

export const searchQueries = { search, searchWithoutWaits, matchesNear, searchShares, searchedRegions, searchMarks };
