import { expect, test, vi } from 'vitest';
import { WaitLane } from '../../src/shared/analysis/delays/wait-lanes';
import { waitSchema } from '../../src/shared/analysis/waits/waits';
import { sumOf } from '../../src/shared/base/lists';
import { NONE } from '../../src/shared/trace/definitions';
import { asPaged } from '../../src/shared/trace/paged-table';
import { allocateTable } from '../../src/shared/trace/table';
import { seededRandom } from '../support/random';

function randomWaits(counts, causes, random) {
  const table = { ...allocateTable(waitSchema, sumOf(counts)), first: new Int32Array(counts.length + 1) };
  for (const [location, count] of counts.entries()) {
    table.first[location + 1] = table.first[location] + count;
    for (let row = table.first[location], time = 0; row < table.first[location + 1]; row++) {
      table.start[row] = time += random.below(3);
      table.end[row] = time += 1 + random.below(3);
      table.causeLocation[row] = random.below(causes + 1) - 1;
    }
  }
  return table;
}

test('a lane finds the waits that brute force finds, however long its location and wherever it is asked', () => {
  for (const [seed, causes] of [2, 40, 5000].entries()) {
    const random = seededRandom(seed);
    const counts = [30, 0, 12_000, 1, 3000];
    const table = randomWaits(counts, causes, random);
    const { first, start, end, causeLocation } = table;
    const lane = new WaitLane(asPaged(waitSchema, table));
    for (let turn = 0; turn < 20; turn++) {
      const location = turn % counts.length;
      const rows = Array.from({ length: counts[location] }, (_, own) => first[location] + own);
      const after = (time) => rows.find((row) => end[row] > time) ?? first[location + 1];
      lane.turnTo(location);
      for (let question = 0, time = 0; question < 60; question++) {
        time = question % 20 ? time + random.below(21) - 10 : random.below(3.2 * rows.length + 9) - 4;
        const since = question % 3 ? time - random.below(question % 2 ? 30 : 9000) : -Infinity;
        const cause = random.below(causes);
        const before = lane.waitAfter(time);
        expect(before).toBe(after(time));
        const last = rows.findLast((row) => row < before && causeLocation[row] === cause && end[row] > since);
        expect(lane.lastFor(cause, before, since)).toBe(last ?? NONE);
        const between = rows.filter((row) => row < before && end[row] > since);
        expect(lane.ticksIn(lane.waitAfter(since), before)).toBe(sumOf(between, (row) => end[row] - start[row]));
      }
    }
  }
});

test('a question about one moment copies only a little of a long location', () => {
  const waits = asPaged(waitSchema, randomWaits([200_000], 3, seededRandom(1)));
  const copy = vi.spyOn(waits.start, 'copy');
  const lane = new WaitLane(waits).turnTo(0);
  expect(lane.lastFor(1, lane.waitAfter(300_000), -Infinity)).not.toBe(NONE);
  expect(sumOf(copy.mock.calls, ([from, to]) => to - from)).toBeLessThan(5000);
});
