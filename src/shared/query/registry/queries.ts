import type { Query } from '../../analysis/layer';
import { causeQueries } from '../causes';
import { communicationQueries } from '../communication';
import { deviceQueries } from '../devices';
import { modelQueries } from '../models';
import { profileQueries } from '../profile';
import { reportQueries } from '../report';
import { searchQueries } from '../search';
import { simulationQueries } from '../simulation';
import { timelineQueries } from '../timeline';
import { waitQueries } from '../waits';
import { waveQueries } from '../waves';

/** Everything that can be asked of a trace. A new query is one file, and one name in its folder's list. */
export const queries = {
  ...timelineQueries,
  ...profileQueries,
  ...waitQueries,
  ...causeQueries,
  ...waveQueries,
  ...reportQueries,
  ...communicationQueries,
  ...deviceQueries,
  ...searchQueries,
  ...simulationQueries,
  ...modelQueries,
};

export type QueryName = keyof typeof queries;
export type QueryParameters<Name extends QueryName> =
  (typeof queries)[Name] extends Query<infer Parameters, unknown> ? Parameters : never;
export type QueryResult<Name extends QueryName> = ReturnType<(typeof queries)[Name]['run']>;
