import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findRuns } from '../../src/main/engine/find-runs';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { guessParameters, runNames } from '../../src/shared/models/inputs/run-parameters';
import { fitModels } from '../../src/shared/models/scaling/models';
import { popRows, popTable, popVerdict } from '../../src/shared/models/series/pop-table';
import { mixedProgramsWarning } from '../../src/shared/models/series/programs';
import { measurementsOf } from '../../src/shared/models/series/series';
import { programOutline, runProfile, runTotals } from '../../src/shared/query/models/runs';
import { defaultMachine, withNetwork } from '../../src/shared/simulation/machine';
import { makeTrace } from '../support/made-trace';
import { openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';

const totalsOf = (trace, parameters = {}) =>
  new Analysis(trace).query(runTotals, parameters).map((totals) => ({ totals }));
const rowsOf = (runs) =>
  Object.fromEntries(popRows(popTable(runs).columns).map(({ label, values }) => [label, values]));

test('a series warns if it mixes programs', () => {
  const made = (name, ranks) => {
    const trace = makeTrace(Array(ranks).fill((r) => r.call('main', 0, 100, () => r.call(name, 1, 99))));
    return { name: `${name} ${ranks}`, outline: new Analysis(trace).query(programOutline, {}) };
  };
  expect(mixedProgramsWarning([made('solve', 2), made('solve', 4)])).toBeNull();
  expect(mixedProgramsWarning([made('solve', 2), made('solve', 4), made('sort', 8)])).toMatch(/solve 2 and sort 8/);
});

test('the POP table splits communication, also on a simulated machine', () => {
  const rank = (first, second) => (r) => {
    r.call('work', 0, first);
    r.collective('barrier', first, 8);
    r.call('work', 8, 8 + second);
  };
  const slow = withNetwork(defaultMachine, { latency: 10 });
  const rows = rowsOf(totalsOf(makeTrace([rank(2, 4), rank(6, 2)]), { machines: [slow] }));
  const expected = {
    Runtime: [12, 20],
    'Load balance': [0.875, 0.875],
    Serialisation: [0.8, 0.8],
    Transfer: [0.8333, 0.5],
    'Parallel efficiency': [0.5833, 0.35],
  };
  for (const [label, values] of Object.entries(expected))
    expect(rows[label], label).toEqual(values.map((value) => expect.closeTo(value, 3)));
  expect(rows['IPC scalability']).toEqual([null, null]);
});

test('weak scaling is told from work that grows with the ranks', () => {
  const run = (ranks, ticks) =>
    totalsOf(
      makeTrace(
        Array(ranks).fill((r) => {
          r.call('work', 0, ticks);
          r.collective('barrier', ticks, ticks + 1);
        }),
      ),
    )[0];
  const table = popTable([run(8, 125), run(2, 100)]);
  expect(table.scaling).toBe('weak');
  expect(table.columns[1].scalability.computation).toBeCloseTo(0.8);
  expect(popVerdict(popRows(table.columns), 'p8')).toMatch(/79.4% in p8.*“Computation scalability”, at 80%/);
  expect(popTable([run(2, 100), run(8, 30)]).scaling).toBe('strong');
});

test('a function counts for the threads that call it', () => {
  const both = (r) => r.call('both', 0, 2);
  const trace = makeTrace([both, (r) => [r.call('both', 0, 4), r.call('one', 4, 9)]]);
  const timeBy = (aggregate) => [...new Analysis(trace).query(runProfile, { aggregate }).metrics[0].values];
  expect(['mean', 'max', 'sum'].map(timeBy)).toEqual([
    [3, 5],
    [4, 5],
    [6, 5],
  ]);
});

describe.skipIf(sharedIsMissing)('real series', () => {
  test('EPOCH gives the published scalability to three digits', { timeout: 60_000 }, async () => {
    const folder = publicTrace('paraver/pypop-epoch-mpi');
    const traces = await Promise.all(findRuns(folder).runs.map((path) => openTrace(path)));
    const rows = rowsOf(traces.flatMap((trace) => totalsOf(trace)));
    const published = readFileSync(`${folder}/modelfactors.csv`, 'utf8')
      .split('\n')
      .map((line) => line.split(';'))
      .filter(([label]) => /scalability|^(Global|Parallel) efficiency|Load balance/.test(label));
    expect(published).toHaveLength(7);
    expect(rows['Instruction scalability'][4]).toBeCloseTo(0.91017467, 6);
    for (const [label, ...values] of published)
      expect(rows[label], label).toEqual(values.map((percent) => expect.closeTo(percent / 100, 3)));
  });

  test.each(['traces.otf2', 'profile.cubex'])('the recorded %s give their designed laws', async (file) => {
    const paths = findRuns(recorded('scaling')).runs.map((path) => path.replace('traces.otf2', file));
    expect(paths).toHaveLength(15);
    const runs = await Promise.all(
      paths.map(async (path) => ({
        name: runNames([path])[0],
        profile: new Analysis(await openTrace(path)).query(runProfile, {}),
      })),
    );
    const parameters = guessParameters(runs.map(({ name, profile }) => ({ name, ...profile })));
    const { models } = fitModels(measurementsOf(runs.map((run, index) => ({ ...run, parameters: parameters[index] }))));
    const laws = {
      constant_work: ['1', 0.02],
      linear_work: ['p', 0.004],
      inverse_work: ['p^(-1)', 0.16],
      log_work: ['log2(p)', 0.01],
    };
    const find = (name, kind) => models.find(({ region, metric }) => region === name && metric === kind);
    for (const [name, [growth, coefficient]] of Object.entries(laws)) {
      expect(find(name, 'time').growth, name).toBe(growth);
      expect(find(name, 'time').terms.at(-1).coefficient / coefficient).toBeCloseTo(1, 1);
    }
    expect(find('quadratic_calls', 'calls').formula).toBe('1 * p^2');
    expect(find('quadratic_calls', 'time')).toMatchObject({ growth: 'p^2', prior: 'calls' });
  });
});
