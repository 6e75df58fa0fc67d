import { describe, expect, test } from 'vitest';
import { callsOf, contentOf, defectsOf, inPiecesOf, openContent, openEvents, openFiles, samplesOf } from './read';

const slice = (name, ts, dur, more = {}) => ({ ph: 'X', name, pid: 1, tid: 1, ts, dur, ...more });
const calls = async (events, unit = 1000) => callsOf(await openEvents(events), unit);

describe('Chrome JSON', () => {
  const [a, b] = [slice('a', 0, 10), slice('b', 10, 30)].map((event) => JSON.stringify(event));

  test.for([
    `[${a},${b}`,
    `[\n${a},\n${b},\n`,
    `${a}\r\n${b}\r\n`,
    `${a},\n${b}`,
    `{"traceEvents":[${a}]}\n{"traceEvents":[${b}]}`,
    `[${a}]{"traceEvents":[${b}]}`,
  ])('is whole as %j', async (text) => {
    const expected = { calls: [['a 0-10000', 'b 10000-40000']], messages: [], health: {} };
    expect(contentOf(await openContent(text))).toEqual(expected);
    expect(contentOf(await openContent(text, inPiecesOf(7)))).toEqual(expected);
  });

  test.for([`[${a},${b.slice(0, -1)}`, `${a}\n${b.slice(0, 9)}`, `{"traceEvents":[${a},`])(
    'is cut as %j',
    async (text) => {
      expect(defectsOf(await openContent(text))).toEqual({ truncatedFile: 1 });
    },
  );

  test.for(['[\n', '[]', '{"traceEvents":[]}'])('has no events as %j', async (text) => {
    await expect(openContent(text)).rejects.toThrow('holds no events');
  });

  test('pairs async events of one id by name, and else from the inside out', async () => {
    const events = (...list) => list.map(([ph, ts, name]) => ({ ph, ts, name, pid: 1, tid: 1, id: 1, cat: 'c' }));
    const begun = [
      ['b', 0, 'fetch'],
      ['b', 1, 'decode'],
    ];
    const [named, unnamed] = [
      events(...begun, ['e', 3, 'fetch'], ['e', 9, 'decode']),
      events(...begun, ['e', 3], ['e', 9]),
    ];
    expect(await calls(named)).toEqual([['fetch 0-3'], ['decode 1-9']]);
    expect(await calls(unnamed)).toEqual([['fetch 0-9', 'fetch/decode 1-3']]);
  });

  test('takes an overlap of up to 1 µs and 1% for rounding', async () => {
    const caller = slice('a', 0, 1000);
    expect(await calls([caller, slice('b', 200, 801)])).toEqual([['a 0-1000', 'a/b 200-1000']]);
    expect(await calls([caller, slice('b', 901, 100)])).toEqual([['a 0-1000', 'a/b 901-1000']]);
    expect(await calls([caller, slice('b', 200, 801.001)])).toHaveLength(2);
    expect(await calls([caller, slice('b', 902, 99)])).toHaveLength(2);
    expect(await calls([caller, slice('c', 500, 500), slice('b', 999, 200)])).toEqual([
      ['a 0-999', 'a/c 500-999', 'b 999-1199'],
    ]);
  });

  test('leaves out events at 0 if the run began over an hour later', async () => {
    const [hour, since1970] = [3600e6, 1.7e15];
    const lost = async (event, start) =>
      defectsOf(await openEvents([event, slice('b', start, 5)])).eventWithoutTime ?? 0;
    expect([await lost(slice('a', 0, 0), hour), await lost(slice('a', 0, 0), hour + 1)]).toEqual([0, 1]);
    expect(await lost({ ph: 'E', ts: -since1970 }, 1)).toBe(1);
    expect(await lost(slice('main', 0, 3 * hour), 2 * hour)).toBe(0);
    expect(await lost({ ph: 'B', name: 'main', ts: 0 }, 8760 * hour)).toBe(0);
    expect(await lost({ ph: 'B', name: 'main', ts: 0 }, 8761 * hour)).toBe(1);
    expect(await calls([slice('a', 0, since1970), slice('b', since1970, 0.001)], 1)).toEqual([['b 0-1']]);
  });

  test.for(['18446744073709551001', '"18446744073709551001"', '-9223372036854775001'])(
    'tells the id %s from its neighbour',
    async (id) => {
      const ids = [id, id.replace('001', '002')];
      const open = (key) =>
        openContent(`[${ids.map((own) => `{"ph":"X","name":"a","ts":0,"dur":1,"${key}":${own}}`)}]`);
      const names = (await open('tid')).definitions.locations.map(({ name }) => name);
      expect(names.sort()).toEqual(ids.map((own) => `Thread ${own.replaceAll('"', '')}`));
      expect((await open('pid')).definitions.processes).toHaveLength(2);
    },
  );
});

describe('Paraver', () => {
  const prv = (...events) =>
    [
      '#Paraver (01/01/24 at 10:00):30_ns:0:1:1(1:1)',
      '1:0:1:1:1:0:30:1',
      ...events.map((event) => `2:0:1:1:1:${event}`),
      '',
    ].join('\n');

  test('tells neighbouring 64-bit values apart, and keeps their size in counters', async () => {
    const trace = await openFiles({
      'a.prv': prv(
        '0:7:-9223372036854775000:60000019:18446744073709551614',
        '10:60000019:0',
        '10:60000019:18446744073709551613',
        '30:60000019:0',
      ),
      'a.pcf': 'EVENT_TYPE\n0 60000019 Function\nVALUES\n18446744073709551614 first\n',
    });
    expect(callsOf(trace)).toEqual([['first 0-10', 'Function 18446744073709551613 10-30']]);
    expect(samplesOf(trace)).toEqual(['Event 7=-9223372036854775000']);
  });

  test("gives each of the program's labelled types a lane of phases", async () => {
    const trace = await openFiles({
      'a.prv': prv('0:30:0', '1:30:4', '5:31:1', '10:30:9', '12:30:0'),
      'a.pcf': 'EVENT_TYPE\n0 30 Activity\nVALUES\n4 Task\n9 Scheduling\n\nEVENT_TYPE\n0 31 Stage\nVALUES\n1 Solve\n',
    });
    expect(contentOf(trace)).toMatchObject({
      calls: [['Running 0-30'], ['Task 1-10', 'Scheduling 10-12'], ['Solve 5-30']],
    });
    expect(trace.health).toEqual([]);
  });

  test('finds its names in any case and encoding, or says that they are missing', async () => {
    const pcf = 'STATES\n1 Busy\n';
    const saved = [{ 'a.PCF': pcf }, { 'A.pcf': pcf }, { 'a.pcf': Buffer.from(`\ufeff${pcf}`, 'utf16le') }];
    for (const labels of saved)
      expect(contentOf(await openFiles({ 'a.prv': prv(), ...labels }))).toEqual({
        calls: [['Busy 0-30']],
        messages: [],
        health: {},
      });
    for (const labels of [{}, { 'a.pcf': '' }, { 'b.pcf': pcf }])
      expect(defectsOf(await openFiles({ 'a.prv': prv(), ...labels }))).toEqual({ missingLabels: 1 });
  });
});
