import { describe, expect, it } from 'vitest';
import { efficiencyLayer } from '../../src/shared/analysis/efficiency/efficiency';
import { delayCosts } from '../../src/shared/query/causes/delay-costs';
import { makeTrace, WORLD } from '../support/made-trace';
import { analyse, listWaits, totalsOf } from './list-waits';

/** Times are nanoseconds. Rank 1 computes and then sends to rank 0, which runs `poller`. */
const run = (sentAt, poller) =>
  makeTrace(
    [
      (r) => r.call('main', 0, 1e7, () => poller(r)),
      (r) => r.call('main', 0, 1e7, () => [r.call('compute', 0, sentAt), r.send(sentAt, sentAt + 10, 0)]),
    ],
    { ticksPerSecond: 1e9 },
  );

/** `count` polls of 100 ns that fail, `period` apart. It returns when the next is due. */
function pollInVain(r, name, from, period, count, between = null) {
  for (let poll = 0; poll < count; poll++) {
    const time = from + poll * period;
    r.call(name, time, time + 100);
    if (between) r.call(between, time + 100, time + period);
  }
  return from + count * period;
}

const succeed = (r, time) => r.call('MPI_Test', time, time + 100, () => r.builder.operations.receive(1, WORLD, 0, 7));

/** Tests until a message that is sent just before the last test has come. The next function begins `after` later. */
const testLoop = (period, { count = 10, between = null, after = 0 } = {}) =>
  run(1000 + count * period - 50, (r) => {
    r.irecv(0, 1000, 7);
    const end = pollInVain(r, 'MPI_Test', 1000, period, count, between);
    succeed(r, end);
    r.call('next', end + 100 + after, 1e7);
  });
const whole = (period, count = 10) => [`0: pollingForSender 1000-${950 + count * period} by 1`];

describe('a loop that polls', () => {
  it('waits while its pauses are short, whatever follows it', () => {
    expect(listWaits(testLoop(10_100, { after: 1e6 }))).toEqual(whole(10_100));
    expect(listWaits(testLoop(10_101, { after: 1e6 }))).toEqual([]);
  });

  it('waits through long pauses if it ends as soon as it succeeds', () => {
    expect(listWaits(testLoop(100_100, { after: 50_000 }))).toEqual(whole(100_100));
    const undecided = testLoop(100_100, { after: 50_001 });
    expect(listWaits(undecided)).toEqual([]);
    expect(totalsOf(undecided).incomplete.pollingForSender).toMatch(/worked or idled between their calls of MPI_Test/);
  });

  it('needs three long pauses to show that they are naps', () => {
    expect(listWaits(testLoop(100_100, { count: 3 }))).toEqual(whole(100_100, 3));
    expect(listWaits(testLoop(100_100, { count: 2 }))).toEqual([]);
  });

  it('waits in functions that sleep or only check, but not in work', () => {
    expect(listWaits(testLoop(100_100, { between: 'usleep', after: 1e6 }))).toEqual(whole(100_100));
    expect(listWaits(testLoop(1100, { between: 'is_done' }))).toEqual(whole(1100));
    expect(listWaits(testLoop(1101, { between: 'compute_chunk' }))).toEqual([]);
  });

  it.each([
    [9, 1],
    [8, 0],
  ])('takes its pauses for naps only if nearly all its runs end by success (%i, against one)', (successes, found) => {
    const trace = makeTrace(
      [
        (r) => {
          for (let round = 0; round <= successes; round++) {
            const start = round * 1e6;
            if (round < successes) r.irecv(start, start + 1000, 7);
            const end = pollInVain(r, 'MPI_Test', start + 1000, 1e5, 4);
            if (round < successes) succeed(r, end);
            r.call('work', end + 100, start + 1e6);
          }
          r.call('MPI_Test', 2e7, 2e7 + 1);
        },
        (r) => {
          for (let round = 0; round < successes; round++) r.send(round * 1e6 + 4e5, round * 1e6 + 4e5 + 10, 0);
        },
      ],
      { ticksPerSecond: 1e9 },
    );
    expect(listWaits(trace)).toHaveLength(found * successes);
  });

  it('waits only in the spin that follows untraced work', () => {
    const trace = run(1_400_950, (r) => {
      r.irecv(0, 1000, 7);
      succeed(r, pollInVain(r, 'MPI_Test', pollInVain(r, 'MPI_Test', 1000, 1e5, 4), 5000, 200));
      r.call('next', 1_401_100, 1e7);
    });
    expect(listWaits(trace)).toEqual(['0: pollingForSender 401000-1400950 by 1']);
  });

  it('may give up and block', () => {
    const trace = run(9000, (r) => {
      r.irecv(0, 1000, 7);
      r.waitall(pollInVain(r, 'MPI_Test', 1000, 200, 10), 9100, [7, 1]);
    });
    expect(listWaits(trace)).toEqual(['0: pollingForSender 1000-2900 by 1', '0: lateSender 3000-9000 by 1']);
    expect(analyse(trace).query(delayCosts, {}).causes).toMatchObject([
      { region: 'compute', shortTerm: expect.closeTo(7.9e-6, 12) },
    ]);
  });

  it('with probes and naps is neither useful time nor a cause', () => {
    const trace = run(4.95e6, (r) => {
      r.call('drain', 0, 5e6 + 300, () => {
        pollInVain(r, 'MPI_Iprobe', 0, 1e5, 51);
        r.receive(5e6 + 200, 5e6 + 300, 1);
      });
    });
    expect(listWaits(trace)).toEqual(['0: pollingForSender 0-4950000 by 1']);
    const analysis = analyse(trace);
    expect(analysis.layer(efficiencyLayer).parallel).toBeCloseTo(1 - 4.95 / 20, 3);
    expect(analysis.query(delayCosts, {}).causes).toMatchObject([{ region: 'compute', rank: 1, shortTerm: 4.95e-3 }]);
    expect(totalsOf(trace).inferred).toEqual({ pollingForSender: 4.95e-3 });
  });
});
