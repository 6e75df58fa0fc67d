import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test as base, describe, expect } from 'vitest';
import { findRuns } from '../../src/main/engine/find-runs';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { parseProcessor } from '../../src/shared/models/counters/processor-file';
import { readMeasurements } from '../../src/shared/models/inputs/read-measurements';
import { guessParameters, runNames } from '../../src/shared/models/inputs/run-parameters';
import { fitModels } from '../../src/shared/models/scaling/models';
import { runProfile } from '../../src/shared/query/models/runs';
import { openContent } from '../formats/read';
import { example, run } from '../support/command';
import { seededRandom } from '../support/random';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });
const read = (text) => readMeasurements([{ name: 'file', text }]);
const metricsOf = async (text) =>
  Object.fromEntries(
    (await read(text)).metrics.map(({ name, unit, values }) => [`${name} ${unit}`.trim(), [...values]]),
  );

describe('files of measurements', () => {
  test("Extra-P's older JSON and TaLPas equal its JSON Lines", async () => {
    const lines = [2, 4].map((p) => JSON.stringify({ params: { p }, callpath: 'a;b', metric: 'time', value: 3 * p }));
    const linked = {
      parameters: [{ id: 7, name: 'p' }],
      metrics: [{ id: 1, name: 'time' }],
      callpaths: [{ id: 2, name: 'a;b' }],
      coordinates: [4, 2].map((id) => ({ id, parameter_value_pairs: [{ parameter_id: 7, parameter_value: id }] })),
      measurements: [2, 4].map((p) => ({ callpath_id: 2, coordinate_id: p, metric_id: 1, value: 3 * p })),
    };
    const expected = await read(lines.join('\n'));
    expect(await read(JSON.stringify(linked))).toEqual(expected);
    expect(await read(lines.join('\n').replaceAll(',', ';').replaceAll('params', 'parameters'))).toEqual(expected);
    await expect(read(JSON.stringify({ ...linked, metrics: [] }))).rejects.toThrow('none of its metrics has the id 1');
  });

  test.for([
    'p,time（ms）\n１,500\n2,250',
    'p,time\n,ms\n1,500\n2,250',
    'p,time\n[-],[ms]\n1,500\n2,250',
    '```csv\np,time (ms)\n1,\u001b[32m500\u001b[0m\n2,250\0\n```',
    'p,metric,value (s)\r1,time,0.5\r2, TIME ,0.25',
  ])('%j equals a clean table', async (text) => {
    expect(await read(text)).toEqual(await read('p,time (s)\n1,0.5\n2,0.25'));
  });

  test('a processor file may be pasted from a page', () => {
    expect(parseProcessor('cycles:\u00a0a – b\rinstructions: c\r', 'f')).toEqual(
      parseProcessor('cycles: a - b\ninstructions: c', 'f'),
    );
  });

  test('cells may have units', async () => {
    expect(await metricsOf('n;time;sent\n500k;1,5 s;2 KiB\n1M;250ms;3 MB')).toEqual({
      'time s': [1.5, 0.25],
      'sent B': [2048, 3e6],
    });
    expect((await read('n,time\n500k,1 s\n1M,2 s')).runs).toEqual([[5e5], [1e6]]);
    expect(await metricsOf('p,elapsed\n1,1:00:01\n2,1m2.5s')).toEqual({ 'elapsed s': [3601, 62.5] });
    expect(await metricsOf('p,metric,value,unit\n1,time,500,ms\n2,time,1,min')).toEqual({ 'time s': [0.5, 60] });
    await expect(read('p,time\n1,5 ms\n2,3')).rejects.toThrow('column time: its cells have different units');
    await expect(read('p,flops,time\n1,8,12:30\n2,4,6:15')).rejects.toThrow('"12:30" is not a number');
  });

  test('a column that spans a grid is a parameter, and a measured one is not', async () => {
    const table = (...rows) => read(['ranks,atoms,time', ...rows.map((row, at) => `${row},${at + 1}`)].join('\n'));
    expect((await table('2,100', '2,200', '4,100', '4,200')).parameters).toEqual(['ranks', 'atoms']);
    expect((await table('2,100', '2,200', '2,400', '4,100', '8,100')).parameters).toEqual(['ranks', 'atoms']);
    expect((await table('2,100', '2,101', '4,200', '4,203')).parameters).toEqual(['ranks']);
    expect((await table('2,100', '2,100', '4,200', '4,200')).parameters).toEqual(['ranks']);
    const { regions } = await read('function,solver,p,time\nf,cg,1,1\nf,lu,1,9\nf,cg,2,2\nf,lu,2,18');
    expect(regions).toEqual(['f (cg)', 'f (lu)']);
  });
});

describe('a law that changes', () => {
  const fit = async (count, law, at?) => {
    const rows = Array.from({ length: count }, (_, index) => `${index + 1},${law(index + 1)}`);
    return fitModels(await read(['p,time', ...rows].join('\n')), { at });
  };
  const bent = (p) => (p <= 4 ? p ** 2 : 42 + p);

  test('predicts by the side of the prediction', async () => {
    const { models, warnings } = await fit(9, bent, { p: 48 });
    expect(models[0]).toMatchObject({ prediction: expect.closeTo(90), changesAt: 5, points: 9 });
    expect(warnings).toEqual([expect.stringContaining('another law from p = 5 on')]);
    expect((await fit(9, bent, { p: 2.5 })).models[0].prediction).toBeCloseTo(6.25);
  });

  test('needs nine points, and more than a small step', async () => {
    const changeOf = async (count, law) => (await fit(count, law)).models[0].changesAt;
    expect(await changeOf(8, bent)).toBeNull();
    expect(await changeOf(12, (p) => (p <= 6 ? 100 : 103))).toBeNull();
    expect(await changeOf(12, (p) => (p <= 6 ? 100 : 120))).toBe(7);
  });

  test('is not found in noise', async () => {
    const random = seededRandom(1);
    const laws = [(p) => 5 + p, (p) => p ** 2, (p) => 100 / p, () => 7, (p) => 1 + Math.log2(p)];
    let changes = 0;
    for (let trial = 0; trial < 200; trial++) {
      const noisy = (p) => laws[trial % laws.length](p) * (0.9 + random.below(2001) / 10_000);
      if ((await fit(9 + (trial % 4), noisy)).models[0].changesAt !== null) changes++;
    }
    expect(changes).toBeLessThanOrEqual(4);
  });
});

test.for([
  ['mm.x1,5.r1/t mm.x2,5.r1/t', 'x', [1.5, 2.5]],
  ['n250k n2M', 'n', [250e3, 2e6]],
  ['size_512KiB size_1MiB', 'size', [2 ** 19, 2 ** 20]],
  ['n5000000 n20000000', 'n', [5e6, 2e7]],
  ['n1_at20240101 n2_at20240305', 'n', [1, 2]],
  ['demo.f1/profile-demo1.cubex demo.f2/profile-demo2.cubex', 'f', [1, 2]],
  ['x1/run1.json x2/run1.json x2/run2.json', 'x', [1, 2, 2]],
])('the names %s give %s', ([paths, key, values]) => {
  const names = runNames(paths.split(' ').map((path) => `/series/${path}`));
  const found = guessParameters(names.map((name) => ({ name, ranks: 1, threads: 1 })));
  expect(found).toEqual(values.map((value) => ({ [key]: value })));
});

describe("a series' folder", () => {
  const trace = '[{"ph":"X","name":"work","ts":0,"dur":10}]';
  const write = (folder, files) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  };
  const runsIn = (folder) => findRuns(folder).runs.map((path) => relative(folder, path));

  test('gives repetitions and files of runs, but not ranks', ({ folder }) => {
    write(folder, { 'a/x1/run1.json': trace, 'a/x2/run1.json': trace, 'a/x2/run2.json': trace });
    write(folder, { 'b/n100.json': trace, 'b/n200.json': trace, 'c/rank0/t.json': trace, 'c/rank1/t.json': trace });
    expect(['a', 'b', 'c'].map((name) => runsIn(join(folder, name)))).toEqual([
      ['x1', 'x2/run1.json', 'x2/run2.json'],
      ['n100.json', 'n200.json'],
      [''],
    ]);
  });

  test('names the runs that it leaves out', async ({ folder }) => {
    const series = join(folder, 'series');
    write(series, { 'n1/t.json': trace, 'n2/t.json': trace, 'n3/t.json': '', 'plots/a.txt': 'text', 'slurm.err': '' });
    write(series, { 'n4/scorep-1/scorep.cfg': '', 'big/traces/0.evt': '' });
    await run(['convert', example, '-o', join(series, 'n9')], folder);
    expect(runsIn(series)).toEqual(['n1', 'n2']);
    for (const command of ['series', 'model']) {
      const { stdout, stderr } = await run([command, series, '--json'], folder);
      const leftOut = JSON.parse(stdout).warnings.filter((warning) => warning.includes('left out'));
      expect(leftOut).toEqual(
        [/big.*killed/, /n3/, /n4.*killed/, /n9.*idlewave wrote/].map((text) => expect.stringMatching(text)),
      );
      expect(stderr).toContain('killed');
    }
  });
});

test("Paraver's states are no functions", async () => {
  const trace = await openContent(
    '#Paraver (01/01/24 at 10:00):30_ns:0:1:1(1:1)\n1:0:1:1:1:0:10:2\n1:0:1:1:1:10:30:1\n',
  );
  const { regions, metrics } = new Analysis(trace).query(runProfile, {});
  expect([regions, [...metrics[0].values]]).toEqual([['(work outside the recorded functions)'], [20e-9]]);
});
