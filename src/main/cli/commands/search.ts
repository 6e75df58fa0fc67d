import { type Command, Option } from 'commander';
import { extentOf, type Manifest } from '../../../shared/index/manifest';
import type { SearchResult } from '../../../shared/query/search/search';
import { parseSearch, type Search } from '../../../shared/search/parse-search';
import { searchReport, threadOf } from '../../../shared/sections/matches';
import { rankNumber } from '../../../shared/trace/rank-numbers';
import { UsageError } from '../exit';
import { jsonOption, traceArgument, wholeNumber } from '../options';
import { printReport } from '../print-report';
import { withTrace } from '../with-trace';

const LISTED = { table: 20, json: 10_000, most: 1_000_000 };

const HELP = `
A call must meet every part of the query. Put it in single quotes, or the shell takes > for a redirection.
  wait   "omp barrier"   MPI_*all   a part of the function's name, in any case
  /^MPI_I?(send|recv)$/             a regular expression
  name=MPI_Wait   -MPI_Init         the whole name; not this name
  dur>1ms   dur:10us-2ms            its length, with <, <=, > or >=
  wait>0                            the time that it spent waiting for others
  time:1.5s-2s                      when it began
  rank:8-15,20                      where it ran

Example: idlewave search run/traces.otf2 'MPI_Wait dur>1ms rank:8-15'`;

interface Options {
  limit?: number;
  sort: 'start' | 'duration';
  clockCorrection?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Count the calls that match a query, and list the first ones.')
    .addArgument(traceArgument())
    .argument('<QUERY...>', 'names and conditions, as below')
    .option(
      '--limit <N>',
      `how many matches to list (default: ${LISTED.table}, or ${LISTED.json} in JSON); all are counted`,
      wholeNumber(0, LISTED.most),
    )
    .option(
      '--clock-correction',
      'correct the clocks as the window does; this is the default only if the query has a condition on waiting',
    )
    .addOption(
      new Option('--sort <ORDER>', 'list the earliest or the longest of all matches')
        .choices(['start', 'duration'])
        .default('start'),
    )
    .option('--no-clock-correction', 'use times as recorded')
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(async (path: string, words: string[], options: Options) => {
      const text = words.join(' ');
      const needsWaits = checked(text).limits.some(({ quantity }) => quantity === 'waiting');
      const { limit = options.json ? LISTED.json : LISTED.table, clockCorrection = needsWaits } = options;
      const order = { by: options.sort, descending: options.sort === 'duration' };
      const result = await withTrace(path, async (trace, manifest) =>
        forUsers(
          await trace.query(needsWaits ? 'search' : 'searchWithoutWaits', { text, limit, order }, { clockCorrection }),
          manifest,
        ),
      );
      printReport(result, options, searchReport);
    });
}

/** Before the trace is read, which may take minutes. */
function checked(text: string): Search {
  try {
    return parseSearch(text);
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function forUsers({ count, matches, note }: SearchResult, { definitions, blocks }: Manifest) {
  const { locations, regions, ticksPerSecond } = definitions;
  const zero = extentOf(blocks).whole.from;
  return {
    count,
    omitted: count - matches.length,
    note,
    matches: matches.map(({ location, region, start, ticks }) => ({
      rank: rankNumber(definitions, locations[location].rank),
      location,
      thread: threadOf(definitions, location),
      name: regions[region].name,
      start: (start - zero) / ticksPerSecond,
      seconds: ticks / ticksPerSecond,
    })),
  };
}
