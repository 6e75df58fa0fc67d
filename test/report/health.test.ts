import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { healthLayer } from '../../src/shared/analysis/health/health-layer';
import { scorepFilter } from '../../src/shared/analysis/health/scorep-filter';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { makeTrace } from '../support/made-trace';
import { inScratchFolder, openTrace } from '../support/open-trace';

const healthOf = (ranks, options = {}, define = undefined) =>
  new Analysis(makeTrace(ranks, { ticksPerSecond: 1e6, define }), options).layer(healthLayer);

test('a sound trace has no issues', () => {
  expect(healthOf([(r) => r.send(4, 5, 1), (r) => r.receive(1, 6, 0)])).toMatchObject({
    issues: [],
    messages: 1,
    clockOffsets: [0, 0],
  });
});

test('unmatched messages and unfinished calls are counted, warnings first', () => {
  const { issues } = healthOf([
    (r) => [r.send(4, 5, 1), r.builder.at(6).enter(r.regionOf('f'))],
    (r) => r.receive(1, 6, 0, 9),
  ]);
  expect(issues).toMatchObject([
    { kind: 'unmatchedMessage', count: 2, severity: 'warning' },
    { kind: 'unfinishedCall', count: 1, severity: 'note' },
  ]);
});

test('it says what was done about the clocks, or that nothing was', () => {
  const skewed = [(r) => r.send(9000, 9001, 1), (r) => r.receive(0, 2000, 0)];
  expect(healthOf(skewed)).toMatchObject({
    issues: [{ kind: 'clockRepair', count: 1, message: expect.stringContaining('1 clock was moved by up to 7 ms') }],
    clockOffsets: [0, expect.closeTo(0.007, 5)],
  });
  expect(healthOf(skewed, { clockCorrection: false })).toMatchObject({
    issues: [{ kind: 'clockViolation', severity: 'warning' }],
    clockOffsets: [0, 0],
  });
});

test('tiny functions are those that are short, frequent, and call no runtime', () => {
  const program = (end) => (r) => {
    for (let time = 0; time < 40_000; time += 20) {
      r.call('tiny', time, time + 1);
      r.call('wrapper', time + 1, time + 2, () => r.call('MPI_Comm_rank', time + 1, time + 2));
      r.call('long', time + 2, time + 20);
    }
    r.call('rest', 40_000, end);
  };
  expect(healthOf([program(40_001)]).tinyFunctions).toMatchObject([
    { name: 'tiny', calls: 2000, secondsPerCall: 1e-6 },
  ]);
  expect(healthOf([program(60e6)]).tinyFunctions).toEqual([]);
});

test("Paraver's Running is a state, which no filter can exclude", () => {
  const program = (r) => {
    for (let time = 0; time < 4000; time += 2) r.call('Running', time, time + 1);
  };
  const tinyIn = (format) =>
    healthOf([program], {}, (definitions) => Object.assign(definitions, { format })).tinyFunctions;
  expect(tinyIn('OTF2')).toMatchObject([{ name: 'Running' }]);
  expect(tinyIn('Paraver')).toEqual([]);
});

test('a name in the filter file matches itself, and can start no other rule', () => {
  const rules = scorepFilter(['f', 'f', '', 'int* at(v[2]) #1', 'INCLUDE', 'a\nEXCLUDE *', 'b\\']).split('\n');
  expect(rules.slice(1)).toEqual([
    'SCOREP_REGION_NAMES_BEGIN',
    '  EXCLUDE f',
    '  EXCLUDE int\\*\\ at(v\\[2\\])\\ \\#1',
    '  EXCLUDE \\INCLUDE',
    '  EXCLUDE a?EXCLUDE\\ \\*',
    '  EXCLUDE b?',
    'SCOREP_REGION_NAMES_END',
    '',
  ]);
});

test('it says why messages are missing: calls without records, and receives without an end', () => {
  const { issues } = healthOf([
    (r) => [r.call('MPI_Sendrecv', 0, 2), r.send(4, 5, 1), r.send(5, 6, 1)],
    (r) => [r.call('MPI_Sendrecv', 0, 2), r.irecv(3, 4, 1)],
  ]);
  expect(issues).toMatchObject([
    { kind: 'unmatchedMessage', message: expect.stringMatching(/how 1 non-blocking receive ended.*Score-P/) },
    { kind: 'unrecordedMessage', message: expect.stringContaining('MPI_Sendrecv') },
  ]);
});

test('a location whose definitions are gone is reported', () =>
  inScratchFolder(async (folder) => {
    cpSync('examples/halo-chain', folder, { recursive: true });
    rmSync(join(folder, 'traces/3.def'));
    expect(new Analysis(await openTrace(folder)).layer(healthLayer).issues).toContainEqual(
      expect.objectContaining({ kind: 'missingDefinitions', count: 1, severity: 'warning' }),
    );
  }));
