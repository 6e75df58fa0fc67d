import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { timeSpent } from '../../src/shared/analysis/efficiency/useful-time';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { EVERYTHING } from '../../src/shared/index/path-totals';
import { RecordKind } from '../../src/shared/trace/tables';
import { seededRandom } from '../support/random';
import {
  callsOf,
  defectsOf,
  inPiecesOf,
  messagesOf,
  openContent,
  openEvents,
  openFiles,
  reportOf,
  samplesOf,
  shuffled,
} from './read';

const event = (ph, name, ts, more = {}) => ({ ph, name, ts, pid: 1, tid: 1, ...more });
const slice = (name, ts, end, more = {}) => event('X', name, ts, { dur: end - ts, ...more });
const calls = async (events) => callsOf(await openEvents(events), 1000);

describe('Chrome JSON', () => {
  it('knows MPI functions as TAU names them, and a program that is named like one', async () => {
    const { definitions } = await openEvents([slice('mpi_send', 0, 9, { cat: 'user' }), slice('MPI_Recv()', 1, 2)]);
    expect(definitions.regions.map(({ role }) => role)).toEqual(['function', 'receive']);
  });

  const events = JSON.stringify([event('B', 'main', 0), slice('solve', 2, 7), event('E', undefined, 9)]);
  it.each([
    ['an array', events],
    ['an object', `{"other":{"a":["]}\\"", 1]},"traceEvents":${events},"displayTimeUnit":"ns"}`],
    ['indented', JSON.stringify({ traceEvents: JSON.parse(events) }, null, '\t')],
    ['trailing commas', events.replaceAll('}', ',}').replace(']', ',]')],
    ['numbers as strings', events.replace(/:(\d+)/g, ':"$1"')],
    ['exponents', events.replace('"ts":2', '"ts":0.2e1')],
    ['NaN and bad escapes in arguments', events.replace('"dur"', '"args":{"a":NaN,"b":"C:\\x"},"dur"')],
    ['two arrays', events.replace('},{', '}]\n[{')],
  ])('reads %s', async (_, text) => {
    for (const files of [undefined, inPiecesOf(1)]) {
      const trace = await openContent(text, files);
      expect([callsOf(trace, 1000), defectsOf(trace), trace.events]).toEqual([[['main 0-9', 'main/solve 2-7']], {}, 3]);
    }
  });

  it('shows both of two overlapping slices, and counts their common time once', async () => {
    for (const before of [[], [slice('first', 0, 1, { tid: 0 })]]) {
      const trace = await openEvents([...before, slice('a', 0, 5), slice('b', 3, 7)]);
      expect(callsOf(trace, 1000).slice(-2)).toEqual([['a 0-5'], ['b 3-7']]);
      expect(trace.definitions.locations.at(-1).kind).toBe('lane');
      expect(timeSpent(trace, new Analysis(trace).layer(waitsLayer), EVERYTHING).threads.at(-1).useful).toBe(7000);
    }
  });

  it('keeps times since 1970 a nanosecond apart', async () => {
    const text =
      '[{"ph":"X","name":"a","ts":1672924880617000.001,"dur":0.001},{"ph":"X","name":"b","ts":1672924880617000.002,"dur":1}]';
    expect(callsOf(await openContent(text))).toEqual([['a 0-1', 'b 1-1001']]);
  });

  it('makes twelve ranks of twelve files that all say pid 1, in the order of their numbers', async () => {
    const ranks = Array.from({ length: 12 }, (_, rank) => rank);
    const trace = await openFiles({
      ...Object.fromEntries(
        ranks.map((rank) => [`rank ${rank}.json`, JSON.stringify([slice(`work${rank}`, rank, 20)])]),
      ),
      'settings.json': '{"size": 3}',
    });
    expect(trace.definitions.processes.map(({ name }) => name)).toEqual(ranks.map((rank) => `rank ${rank}`));
    expect(callsOf(trace, 1000)).toEqual(ranks.map((rank) => [`work${rank} ${rank}-20`]));
  });

  it.each([[[10, 2, 1]], [['rank 10', 'rank 2', 'rank 1']]])('lists %j as 1, 2, 10', async (pids) => {
    const trace = await openEvents(pids.map((pid) => slice('work', 0, 1, { pid })));
    expect(trace.definitions.processes.map(({ name }) => name.replace(/\D/g, ''))).toEqual(['1', '2', '10']);
  });

  it('gives the same result in any order, with equal times and zero durations', async () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = seededRandom(seed);
      const events = [];
      const expected = [];
      const addCalls = (from, to, depth) => {
        for (let start = from + random.below(2); start <= to && random() < 0.8; ) {
          const end = Math.min(to, start + random.below(6));
          const name = `f${depth}${random.below(2)}`;
          expected.push(`${name} ${start}-${end}`);
          const isComplete = random() < 0.4;
          events.push(isComplete ? slice(name, start, end) : event('B', name, start));
          if (depth < 3) addCalls(start, end, depth + 1);
          if (!isComplete) events.push(event('E', name, end));
          start = end + random.below(2);
        }
      };
      events.push(slice('all', 0, 30));
      addCalls(0, 30, 0);
      const sorted = await calls(events);
      expect(
        sorted
          .flat()
          .slice(1)
          .map((call) => call.replace(/.*\//, ''))
          .sort(),
      ).toEqual(expected.sort());
      expect(await calls(shuffled(events, random))).toEqual(sorted);
    }
  });

  it('marks calls that never end, and drops ends that never began', async () => {
    const trace = await openEvents([event('E', 'lost', 0), event('B', 'main', 1), slice('solve', 2, 5)]);
    expect(callsOf(trace, 1000)).toEqual([['main 0-4…', 'main/solve 1-4']]);
    expect(defectsOf(trace)).toEqual({ unbalancedLeave: 1, unfinishedCall: 1 });
  });

  it('joins async events across threads, and keeps counters, names and arguments', async () => {
    const trace = await openEvents([
      slice('work', 0, 1, { args: { size: 3, mode: 'fast' } }),
      event('b', 'load', 0, { id: '0x1' }),
      event('b', 'store', 1, { id: 2 }),
      event('e', 'load', 3, { id: '0x1', tid: 2 }),
      event('e', 'store', 4, { id: '2' }),
      event('C', 'memory', 1, { args: { heap: 5, stack: 1 } }),
      event('M', 'thread_name', 0, { args: { name: 'Größe' } }),
    ]);
    expect(callsOf(trace, 1000)).toEqual([['work 0-1'], ['load 0-3'], ['store 1-4'], []]);
    expect(samplesOf(trace)).toEqual(['memory heap=5', 'memory stack=1']);
    expect(trace.definitions).toMatchObject({ attributeNames: ['size', 'mode'], strings: ['fast'] });
    expect(trace.definitions.locations[0].name).toBe('Größe');
  });

  it('makes messages of flows between processes, also when ids are used again', async () => {
    const round = (at) => [
      slice('MPI_Send', at + 3, at + 4),
      event('s', 'm', at + 3, { id: 7 }),
      slice('MPI_Recv', at, at + 5, { pid: 2 }),
      event('f', 'm', at + 4, { id: 7, pid: 2, bp: 'e' }),
    ];
    const trace = await openEvents([...round(10), ...round(0)]);
    expect(messagesOf(trace, 1000)).toEqual(['0@13 > 1@15', '0@3 > 1@5']);
    expect(reportOf(trace).waits.lateSender).toBeCloseTo(6e-6, 12);
  });

  it('joins flows inside each file first, and the rest across files', async () => {
    const inside = [event('s', 'm', 1, { id: 1 }), event('f', 'm', 2, { id: 1, tid: 2, bp: 'e' })];
    const trace = await openFiles({
      'a.json': JSON.stringify([slice('first', 0, 9), ...inside, event('s', 'm', 3, { id: 2 })]),
      'b.json': JSON.stringify([event('f', 'm', 5, { id: 2, bp: 'e' }), ...inside]),
    });
    expect([messagesOf(trace, 1000), trace.paged('records').length]).toEqual([['0@3 > 1@5'], 4]);
  });

  it('binds the end of a flow to the next slice, and follows bind_id', async () => {
    const trace = await openEvents([
      slice('post', 0, 2, { bind_id: 'a', flow_out: true }),
      event('s', 'task', 1, { id: 1 }),
      event('f', 'task', 2, { id: 1, tid: 2 }),
      slice('run', 5, 6, { tid: 2 }),
      slice('later', 8, 9, { tid: 2, bind_id: 'a', flow_in: true }),
    ]);
    const { length, kind, time } = trace.read('records', 1);
    expect(Array.from({ length }, (_, row) => [kind[row], time[row]])).toEqual([
      [RecordKind.flowEnd, 5000],
      [RecordKind.flowEnd, 8000],
    ]);
  });
});

describe('a folder from the PyTorch profiler', () => {
  /** Rank 2 computes for 400 µs instead of 100 before each of five all-reduces. */
  function fileOf(rank, { skew = 0, firstStep = 0, named = true }) {
    const gpu = (tid) => ({ cat: 'kernel', pid: rank, tid });
    const args = named
      ? { 'Collective name': 'allreduce', 'Process Group Name': '0', 'In msg nelems': 10, dtype: 'Half' }
      : {};
    const traceEvents = [0, 1, 2, 3, 4].slice(firstStep).flatMap((step) => {
      const start = 1000 * step + skew;
      const computed = start + (rank === 2 ? 400 : 100);
      return [
        slice('aten::mm', start, start + 10, { cat: 'cpu_op', pid: 4000, tid: 4000 }),
        slice('gemm', start + 5, computed, gpu(7)),
        slice('ncclDevKernel_AllReduce_Sum_f16', computed, start + 450, { ...gpu(20 + rank), args }),
      ];
    });
    return gzipSync(JSON.stringify({ distributedInfo: { backend: 'nccl', rank }, traceEvents }));
  }

  it.each([
    ['in step', () => ({}), 5],
    ['without the names of groups', () => ({ named: false }), 5],
    ['when one recording starts a step late', (rank) => ({ firstStep: Number(rank === 1) }), 4],
  ])('finds the straggler %s', async (_, optionsOf, steps) => {
    const trace = await openFiles(
      Object.fromEntries(
        [0, 1, 2, 3].map((rank) => [`host_${9 - rank}.pt.trace.json.gz`, fileOf(rank, optionsOf(rank))]),
      ),
    );
    expect(trace.definitions.processes.map(({ name }) => name)).toEqual(['Rank 0', 'Rank 1', 'Rank 2', 'Rank 3']);
    const { waits, delays } = reportOf(trace);
    expect(waits.waitAtNxN).toBeCloseTo(steps * 3 * 300e-6, 9);
    expect(delays.causes[0]).toMatchObject({ rank: 2, region: 'gemm' });
  });

  /** A pipeline: rank 0 sends at 300 µs of each step, for which rank 1 has waited since 100 µs. */
  function stageOf(rank, steps) {
    const args = {
      'Collective name': rank ? 'recv' : 'send',
      [rank ? 'Src Rank' : 'Dst Rank']: 1 - rank,
      'Process Group Name': '0',
      'In msg nelems': 10,
      dtype: 'Half',
    };
    const traceEvents = steps.flatMap((step) => {
      const [start, computed] = [1000 * step, 1000 * step + (rank ? 100 : 300)];
      return [
        slice('gemm', start, computed, { cat: 'kernel', pid: rank, tid: 7 }),
        slice('ncclDevKernel_SendRecv', computed, start + 350, { cat: 'kernel', pid: rank, tid: 20, args }),
      ];
    });
    return JSON.stringify({ distributedInfo: { backend: 'nccl', rank }, traceEvents });
  }

  it.each([
    [
      [0, 1, 2],
      ['0@1300 > 1@1350', '0@2300 > 1@2350', '0@300 > 1@350'],
    ],
    [
      [1, 2],
      ['0@1300 > 1@1350', '0@2300 > 1@2350'],
    ],
    [
      [-1, 0, 1],
      ['0@1300 > 1@1350', '0@2300 > 1@2350'],
    ],
    [
      [1, 2, 3],
      ['0@1300 > 1@1350', '0@2300 > 1@2350'],
    ],
  ])('matches single sends with the receives of steps %j', async (steps, messages) => {
    const trace = await openFiles({ 'a.json': stageOf(0, [0, 1, 2]), 'b.json': stageOf(1, steps) });
    expect([messagesOf(trace, 1000), trace.paged('sends').bytes.get(0)]).toEqual([messages, 20]);
    expect(reportOf(trace).waits.lateSender).toBeCloseTo(messages.length * 200e-6, 9);
  });

  it('matches collectives between hosts whose clocks are apart', async () => {
    const trace = await openFiles({ 'a.json': fileOf(0, {}), 'b.json': fileOf(2, { skew: 2000 }) });
    expect([trace.paged('collectives').length, trace.paged('collectives').sent.get(0)]).toEqual([10, 20]);
  });
});
