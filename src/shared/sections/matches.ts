import { type Report, table, text } from '../report/report';
import type { Column } from '../report/table';
import { formatMoment } from '../scene/axis';
import { formatCount } from '../text/format';
import type { Definitions, LocationIndex, RankNumber } from '../trace/definitions';
import { functionColumn, rankColumn } from './columns';

/** A call that a search found. Times are seconds. */
export interface FoundCall {
  name: string;
  rank: RankNumber;
  /** Null where the rank has only one. */
  thread: string | null;
  start: number;
  seconds: number;
}

/** The name of a thread, stream or lane, if its rank has others. */
export function threadOf({ locations, processes }: Definitions, location: LocationIndex): string | null {
  const { rank, name } = locations[location];
  return processes[rank].locationCount > 1 ? name : null;
}

const threadColumn: Column<FoundCall> = { title: 'Thread', value: ({ thread }) => thread ?? '', width: 180 };

/** Starts are given to the microsecond, and all in one unit: that which suits `latest`. */
export function matchColumns(latest: number, hasThreads: boolean): Column<FoundCall>[] {
  return [
    functionColumn(({ name }) => name),
    rankColumn,
    ...(hasThreads ? [threadColumn] : []),
    {
      title: 'Start',
      value: ({ start }) => start,
      text: ({ start }) => formatMoment(start, 1e-6, Math.max(latest, 1e-3)),
      unit: 'seconds',
      width: 120,
    },
    { title: 'Duration', value: ({ seconds }) => seconds, unit: 'seconds', bar: true },
  ];
}

/** What `search` prints. */
export function searchReport(found: { count: number; note: string | null; matches: FoundCall[] }): Report {
  const { count, note, matches: rows } = found;
  const columns = matchColumns(
    rows.reduce((latest, { start }) => Math.max(latest, start), 0),
    rows.some(({ thread }) => thread !== null),
  );
  const listed = table({ label: 'Matches', rows, columns, empty: '' }, rows.length, {
    total: count,
    option: '--limit',
  });
  return [{ blocks: [text(`${formatCount(count, 'match', 'matches')}.${note ? ` ${note}` : ''}`), listed] }];
}
