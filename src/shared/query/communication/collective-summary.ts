import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { EVERYTHING } from '../../index/path-totals';
import { NONE } from '../../trace/definitions';
import { locationsIn } from '../../trace/scope';
import type { MessageScope } from './messages';
import { OperationSums, type OperationTotals } from './operation-sums';

/**
 * Each rank's part in the collectives that it began in the range. `kind` indexes `collectiveOperations`, `subject` is
 * the communicator, and `bytes` are those sent. Of the message filter, only the communicator applies.
 */
export const collectiveSummary = defineQuery({
  needs: { communication: communicationLayer },
  run({ trace, communication }, scope: MessageScope): OperationTotals[] {
    const { first, posted, time, operation, communicator, sent } = communication.collectives;
    const { from, to } = scope.range ?? EVERYTHING;
    const only = scope.filter?.communicator;
    const sums = new OperationSums();
    for (const location of locationsIn(trace.definitions, scope)) {
      const end = posted.firstAtLeast(to, first[location], first[location + 1]);
      for (let row = posted.firstAtLeast(from, first[location], end); row < end; row++)
        // One that never completed has no communicator.
        if (only === undefined ? communicator.get(row) !== NONE : communicator.get(row) === only)
          sums.add(operation.get(row), communicator.get(row), sent.get(row), location, posted.get(row), time.get(row));
    }
    return sums.finish(trace);
  },
});
