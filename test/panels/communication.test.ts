import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { sumOf } from '../../src/shared/base/lists';
import { collectiveSummary } from '../../src/shared/query/communication/collective-summary';
import { messageMatrix } from '../../src/shared/query/communication/message-matrix';
import { messageSizes } from '../../src/shared/query/communication/message-sizes';
import { ioSummary, oneSidedSummary } from '../../src/shared/query/communication/transfer-summary';
import { NONE } from '../../src/shared/trace/definitions';
import { collectiveOperations, RecordKind } from '../../src/shared/trace/tables';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { randomScopes } from './random-run';

const RANKS = 6;
const { read, write, put, get, ioComplete, oneSidedComplete } = RecordKind;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups].sort(([a], [b]) => a - b);
}

describe.each([1, 2, 3])('against brute force, seed %i', (seed) => {
  const random = seededRandom(seed);
  const [messages, collectives, transfers] = [[], [], []];
  // Every 1,000 ticks hold one message, one collective and one transfer. Messages with tag 3 are never received.
  for (let time = 0; time < 300_000; time += 1000) {
    const [rank, tag] = [random.below(RANKS), random.below(4)];
    const peer = (rank + 1 + random.below(RANKS - 1)) % RANKS;
    const bytes = random.below(2 ** random.below(24));
    messages.push({ rank, peer, tag, bytes, time, ticks: tag === 3 ? null : random.below(400) });
    const kind = collectiveOperations.indexOf(random.below(2) ? 'barrier' : 'allreduce');
    for (let rank = 0; rank < RANKS; rank++)
      collectives.push({ rank, kind, subject: 0, bytes, from: time + 500 + random.below(90), to: time + 600 });
    const to = random.below(20) === 0 ? null : time + 700 + random.below(200);
    transfers.push({
      rank,
      kind: [read, write, put, get][random.below(4)],
      subject: random.below(3),
      bytes,
      from: time + 700,
      to,
    });
  }
  const isIo = ({ kind }) => kind === read || kind === write;
  const trace = makeTrace(
    Array.from({ length: RANKS }, (_, own) => (r) => {
      for (const [index, { rank, peer, tag, bytes, time, ticks }] of messages.entries()) {
        if (rank === own) r.send(time, time + 1, peer, tag, bytes);
        if (peer === own && ticks !== null) r.receive(time, time + ticks, rank, tag);
        const collective = collectives[index * RANKS + own];
        r.collective(collectiveOperations[collective.kind], collective.from, collective.to, { sent: bytes });
        const { kind, subject, from, to } = transfers[index];
        if (rank !== own) continue;
        r.builder.at(from).record(kind, subject, NONE, index, isIo({ kind }) ? bytes + 5 : bytes);
        if (to)
          r.builder
            .at(to)
            .record(isIo({ kind }) ? ioComplete : oneSidedComplete, subject, NONE, index, isIo({ kind }) ? bytes : 0);
      }
    }),
    {
      define({ system, processes }) {
        system.push(...['a', 'b'].map((name) => ({ name, kind: 'node', parent: NONE })));
        for (const [rank, process] of processes.entries()) process.node = rank % 2;
      },
    },
  );
  const analysis = new Analysis(trace, { clockCorrection: false });
  const filters = [
    [{}, () => true],
    [{ tag: 1 }, ({ tag }) => tag === 1],
    [{ communicator: 0, leastBytes: 10, mostBytes: 5000 }, ({ bytes }) => bytes >= 10 && bytes <= 5000],
  ];
  const cases = randomScopes(seed, trace, 12).flatMap(({ scope, shows, holds }) =>
    filters.map(([filter, passes]) => ({
      scope: { ...scope, filter },
      sent: messages.filter((own) => shows(own.rank) && shows(own.peer) && holds(own.time) && passes(own)),
      begun: (operations) => operations.filter(({ rank, from }) => shows(rank) && holds(from)),
    })),
  );

  function expectTotals(totals, groups) {
    expect([...totals.cell]).toEqual(groups.map(([cell]) => cell));
    for (const [row, [, own]] of groups.entries()) {
      const timed = own.filter(({ ticks }) => ticks !== null);
      const times = timed.length > 0 ? timed.map(({ ticks }) => ticks) : [Number.NaN];
      const volume = (chosen) => sumOf(chosen, ({ bytes }) => bytes);
      expect(
        ['messages', 'bytes', 'timed', 'timedBytes', 'seconds', 'shortest', 'longest'].map((name) => totals[name][row]),
      ).toEqual([
        own.length,
        volume(own),
        timed.length,
        volume(timed),
        sumOf(times, Number),
        Math.min(...times),
        Math.max(...times),
      ]);
      const slowest = messages.filter(({ rank }) => rank === totals.location[row])[totals.send[row]];
      expect(own).toContain(slowest);
      expect(slowest.ticks ?? Number.NaN).toBe(totals.longest[row]);
    }
  }

  function expectOperations(rows, operations) {
    const keyOf = ({ kind, subject }) => subject * 100 + kind;
    expect(
      rows
        .toSorted((a, b) => keyOf(a) - keyOf(b))
        .map(({ longest, ...row }) => ({ ...row, longest: longest.to - longest.from })),
    ).toEqual(
      groupBy(operations, keyOf).map(([, own]) => ({
        kind: own[0].kind,
        subject: own[0].subject,
        operations: own.length,
        bytes: sumOf(own, ({ bytes }) => bytes),
        seconds: sumOf(own, ({ from, to }) => to - from),
        longest: Math.max(...own.map(({ from, to }) => to - from)),
      })),
    );
  }

  test.each([
    [{ by: 'rank' }, ['0', '1', '2', '3', '4', '5']],
    [{ by: 'rank', most: 2 }, ['0–2', '3–5']],
    [{ by: 'node' }, ['a', 'b']],
  ])('the matrix %o', (choice, labels) => {
    expect(analysis.query(messageMatrix, choice).parties.map(({ label }) => label)).toEqual(labels);
    for (const { scope, sent } of cases) {
      const { parties, pairs } = analysis.query(messageMatrix, { ...scope, ...choice });
      const partyOf = (rank) => parties.findIndex(({ ranks }) => ranks.includes(rank));
      expectTotals(
        pairs,
        groupBy(sent, ({ rank, peer }) => partyOf(rank) * parties.length + partyOf(peer)),
      );
    }
  });

  test('message sizes', () => {
    const quarterOf = (value) => {
      const power = Math.floor(Math.log2(value));
      return value === 0 ? 0 : 4 * power + Math.floor((4 * value) / 2 ** power);
    };
    for (const { scope, sent } of cases) {
      const { classes, points } = analysis.query(messageSizes, scope);
      expectTotals(
        classes,
        groupBy(sent, ({ bytes }) => (bytes === 0 ? 0 : bytes.toString(2).length)),
      );
      const dots = groupBy(
        sent.filter(({ ticks }) => ticks !== null),
        ({ bytes, ticks }) => quarterOf(bytes) * 1000 + quarterOf(ticks),
      );
      expectTotals({ ...points, cell: dots.map(([cell]) => cell) }, dots);
      expect(points.length).toBe(dots.length);
    }
  });

  test('collectives', () => {
    for (const { scope, begun } of cases)
      expectOperations(analysis.query(collectiveSummary, scope), begun(collectives));
    expect(analysis.query(collectiveSummary, { filter: { communicator: 1 } })).toEqual([]);
  });

  test.each(['subject', 'rank'])('file and one-sided transfers by %s', (by) => {
    for (const { scope, begun } of cases)
      for (const query of [ioSummary, oneSidedSummary]) {
        const own = begun(transfers).filter((transfer) => isIo(transfer) === (query === ioSummary));
        const { rows, unfinished } = analysis.query(query, { ...scope, by });
        expectOperations(
          rows,
          own.filter(({ to }) => to).map((transfer) => ({ ...transfer, subject: transfer[by] })),
        );
        expect(unfinished).toBe(own.filter(({ to }) => !to).length);
      }
  });
});
