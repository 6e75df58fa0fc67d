import { describe, expect, test } from 'vitest';
import { readMeasurements } from '../../src/shared/models/inputs/read-measurements';
import { guessParameters, parseParameters, runNames } from '../../src/shared/models/inputs/run-parameters';

async function read(text, parameters?) {
  const { metrics, ...rest } = await readMeasurements([{ name: 'input', text }], parameters);
  return { ...rest, metrics: Object.fromEntries(metrics.map(({ name, values }) => [name, [...values]])) };
}

const line = (p, value) => JSON.stringify({ params: { p }, callpath: 'main->solve', value });

describe('files of measurements', () => {
  test.each([
    '# runs\nPARAMETER p\nPOINTS 2 4\n\nMETRIC time\nREGION main->solve\nDATA 3.9 4.1\r\nDATA 1700.5\n',
    '{"parameters":["p"],"measurements":{"main->solve":{"time":[{"point":[2],"values":[3.9,4.1]},{"point":[4],"values":[1700.5]}]}}}',
    `${line(2, [3.9, 4.1])}\n\n${line(4, 1700.5)}\n`,
    `[${line(2, 3.9)},\n${line(2, 4.1)},${line('4', 1700.5)}]`,
    'p,callpath,metric,value\n2,main->solve,time,3.9\n2,main->solve,time,4.1\n4,main->solve,time,"1,700.5"\n',
    'sep=;\r\nMy runs, May;;\r\n;;\r\nFunction;p;time\r\nmain->solve;2;3,9\r\nmain->solve;2;4,1\r\nmain->solve;4;1.700,5\r\n;;\r\nTotal;8;1.708,5\r\n',
    'region\tp\trep\ttime (s)\nmain->solve\t2\t1\t3.9\nmain->solve\t2\t2\t4.1\nmain->solve\t4\t1\t1700.5\nmain->solve\t4\t2\t\n',
  ])('%j', async (text) => {
    expect(await read(text)).toEqual({
      parameters: ['p'],
      runs: [[2], [2], [4]],
      regions: ['main->solve'],
      metrics: { time: [3.9, 4.1, 1700.5] },
    });
  });

  test('several parameters, units and columns of metrics', async () => {
    expect((await read('PARAMETER p n\nPOINTS (2 100) ((4) (100))\nDATA 1\nDATA 2')).runs).toEqual([
      [2, 100],
      [4, 100],
    ]);
    const table = 'ranks,cells,time [ms],flops\n2,10,500,7\n4,10,250,8';
    expect(await read(table, ['ranks', 'cells'])).toMatchObject({
      parameters: ['ranks', 'cells'],
      metrics: { time: [0.5, 0.25], flops: [7, 8] },
    });
  });

  test.each([
    ['p;time\n2;1,234\n4;2', /input: line 2: column time: "1,234" may mean 1234 or 1.234/],
    ['p,time\n2,1\n4,2 s', /column time: its cells have different units \(none, s\)/],
    ['p,time\n2,1\n4,2,5', /line 3: it has more cells than/],
    ['PARAMETER p\nPOINTS 2 4\nDATA 1,5\nDATA 2', /line 3: "1,5" is not a number/],
    ['PARAMETER p\nPOINTS 2 4\nREGION a\nDATA 1\nREGION b', /line 5: a ends after 1 DATA lines/],
    [`${line(2, 1)}\n{"params":{"n":2},"value":1}`, /line 2: the parameters are n here, but p before/],
    [`${line(2, 1)}\n${line(4, 'fast')}`, /line 2: "value" is not as Extra-P writes it/],
    ['Dear all', /neither in a format of Extra-P nor a table/],
  ])('%j is refused', (text, message) => expect(read(text)).rejects.toThrow(message));
});

describe('parameters of runs', () => {
  const guess = (...runs) => {
    const names = runNames(runs.map(([path]) => path));
    return guessParameters(runs.map(([, ranks, threads = ranks], run) => ({ name: names[run], ranks, threads })));
  };

  test('come from the folders around runs of one name', () => {
    const paths = ['/n10/lmp_trace/eztrace_log.otf2', '/n20/lmp_trace/eztrace_log.otf2'];
    expect(runNames([...paths, '/a/b.prv'])).toEqual(['n10/lmp_trace', 'n20/lmp_trace', 'b']);
    expect(guess([paths[0], 4], [paths[1], 4])).toEqual([{ n: 10 }, { n: 20 }]);
  });

  test('come from the runs and from what varies in their names', () => {
    expect(guess(['k.p8.d2.g32.r1/profile.cubex', 8], ['k.p16.d2.g64.r2/profile.cubex', 16])).toEqual([
      { p: 8, g: 32 },
      { p: 16, g: 64 },
    ]);
    expect(guess(['mm.x1y10.r1/profile.cubex', 1], ['mm.x2.5y20.r1/profile.cubex', 1])[1]).toEqual({ x: 2.5, y: 20 });
    expect(guess(['epoch_2proc.prv.gz', 2], ['epoch_4proc.prv.gz', 4])).toEqual([{ p: 2 }, { p: 4 }]);
    expect(guess(['size=1k_job17/traces.otf2', 2, 4], ['size=2k_job18/traces.otf2', 2, 8])[1]).toEqual({
      t: 4,
      size: 2000,
    });
    expect(
      guess(['scorep-20240101_1200_123456789/traces.otf2', 2], ['scorep-20240102_1300_223456789/traces.otf2', 2]),
    ).toEqual([{ p: 2 }, { p: 2 }]);
  });

  test('can be typed', () => {
    expect(parseParameters(' p = 64, n=1e6 ')).toEqual({ p: 64, n: 1e6 });
    for (const text of ['p=1,024', 'p', 'p=0', ''])
      expect(() => parseParameters(text)).toThrow(/Give names and numbers/);
  });
});

test('files that give a metric in different units are refused, unless those convert', async () => {
  const readBoth = (...headings) =>
    readMeasurements(
      headings.map((heading, index) => ({ name: `${index}.csv`, text: `p,${heading}\n${index + 1},5\n` })),
    );
  await expect(readBoth('memory (MB)', 'memory (GB)')).rejects.toThrow(
    /1\.csv.*memory is in GB here, but in MB before/,
  );
  expect((await readBoth('time (ms)', 'time (s)')).metrics).toMatchObject([
    { unit: 's', values: Float64Array.of(0.005, 5) },
  ]);
  expect((await readBoth('memory (MB)', 'memory')).metrics[0].unit).toBe('MB');
});
