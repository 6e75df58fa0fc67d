import { describe, expect, it } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { analyze } from '../../src/shared/query/report/analyze';
import { messageSpansLayer } from '../../src/shared/query/timeline/message-spans';
import { openTrace } from '../support/open-trace';
import { randomProgram } from '../support/random-program';
import { recorded, sharedIsMissing } from '../support/shared-files';

/** Sums of fractions depend on their order. */
const rounded = (result) =>
  JSON.parse(JSON.stringify(result), (_, value) => (typeof value === 'number' ? +value.toPrecision(7) + 0 : value));

function expectSameInParts(trace, partCounts) {
  const resultsIn = (parts) => {
    const analysis = new Analysis(trace, {}, parts);
    return [rounded(analysis.query(analyze, {})), analysis.layer(messageSpansLayer).latest];
  };
  const whole = resultsIn(1);
  for (const parts of partCounts) expect(resultsIn(parts)).toEqual(whole);
}

describe('the analysis does not depend on the number of parts', () => {
  it('of random programs', () => {
    for (let seed = 1; seed <= 6; seed++) expectSameInParts(randomProgram(seed, { steps: 200 }).trace, [2, 7]);
  });

  it
    .skipIf(sharedIsMissing)
    .each([
      'scorep-h-collectives',
      'scorep-l-hybrid',
      'scorep-m-completion-calls',
      'scorep-n-rma',
      'eztrace-a-chain-eager',
      'derived-a-clock-skew',
    ])('of %s', async (name) => expectSameInParts(await openTrace(recorded(name)), [3]));
});
