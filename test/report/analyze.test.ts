import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { clockLayer } from '../../src/shared/analysis/clocks/clock-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { analyze } from '../../src/shared/query/report/analyze';
import { makeTrace } from '../support/made-trace';
import { makeOtf2, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';

const reportOf = (trace, options = {}) => new Analysis(trace, options).query(analyze, {});
const ofRecording = async (name, options = {}) => reportOf(await openTrace(recorded(name)), options);

/** The keys of values that JSON would turn into null or lose, and of texts in which a gap shows. */
function flaws(report) {
  const found = [];
  JSON.stringify(report, (key, value) => {
    const broken =
      typeof value === 'number' ? !Number.isFinite(value) : typeof value === 'string' && /NaN|undefined|∞/.test(value);
    if (broken) found.push(key);
    return value;
  });
  return found;
}

test('a trace without events gives nulls, and no flawed number', () => {
  const report = reportOf(makeTrace([() => {}, () => {}]));
  expect(flaws(report)).toEqual([]);
  expect(report).toMatchObject({
    waits: { lateSender: null },
    efficiency: { parallel: null },
    criticalPath: { seconds: null },
    delays: { unattributed: null },
    waves: [],
  });
});

describe.skipIf(sharedIsMissing)('reference traces', () => {
  test('a generated trace gives its known answers', async () => {
    const { trace, truth } = await makeOtf2('--ranks 16 --iterations 60 --allreduce 25 --delay 5:10:8000000');
    expect(reportOf(trace)).toMatchObject({
      trace: { ranks: 16, events: truth.events, messages: truth.messages, seconds: truth.seconds.duration, health: [] },
      clockOffsets: new Array(16).fill(0),
      waits: { lateSender: expect.closeTo(truth.seconds.lateSender, 8) },
      waves: [{ originRank: 5 }],
      efficiency: { loadBalance: expect.closeTo(truth.loadBalance, 8), transfer: expect.closeTo(1, 1) },
    });
  });

  test('an offset of 2 ms is recovered, and with it the waiting of the original', async () => {
    const [skewed, original] = await Promise.all(
      ['derived-a-clock-skew', 'scorep-a-chain-eager'].map((name) => ofRecording(name)),
    );
    for (const [rank, offset] of skewed.clockOffsets.entries())
      expect(Math.abs(offset - (rank < 8 ? 0 : 0.002))).toBeLessThan(1e-4);
    expect(skewed.clocks).toContain('None runs backwards now.');
    expect(skewed.waits.lateSender / original.waits.lateSender).toBeCloseTo(1, 2);
    expect(Math.max(...original.clockOffsets)).toBeLessThan(6e-6);
  });

  test('the clocks of every EZTrace run are aligned as a whole, to within a millisecond', async () => {
    for (const name of readdirSync(recorded('')).filter((name) => /^eztrace-(?!k-|lammps)/.test(name))) {
      const trace = await openTrace(recorded(name));
      const { aligned, jumps, remaining } = new Analysis(trace).layer(clockLayer);
      const [, skew] = /Clock skew.*: ([\d.]+) ms/.exec(readFileSync(recorded(`${name}/TRUTH.md`), 'utf8'));
      expect(Math.abs(trace.seconds(aligned.offset) - skew / 1000), name).toBeLessThan(0.001);
      expect(trace.seconds(jumps.largest), name).toBeLessThan(0.001);
      expect(remaining.count, name).toBe(0);
    }
  });

  test('efficiencies equal those published for a run of EPOCH', async () => {
    const folder = 'paraver/pypop-epoch-mpi';
    const rows = readFileSync(publicTrace(`${folder}/modelfactors.csv`), 'utf8')
      .split('\n')
      .map((row) => row.split(';'));
    const published = (name) => expect.closeTo(rows.find(([title]) => title === name)[rows[0].indexOf('4')] / 100, 7);
    expect(reportOf(await openTrace(publicTrace(`${folder}/epoch_4proc.prv.gz`))).efficiency).toMatchObject({
      parallel: published('Parallel efficiency'),
      loadBalance: published('Load balance'),
      communication: published('Communication efficiency'),
    });
  });

  test('a profile has an efficiency, but no critical path', async () => {
    const { efficiency, criticalPath } = reportOf(await openTrace(publicTrace('cubex/pycubexr-time/profile.cubex')));
    expect(efficiency.parallel).toBeGreaterThan(0.9);
    expect(criticalPath.seconds).toBeNull();
  });

  test('odd public traces give no flawed number, and always a finding', async () => {
    for (const name of [
      'casita-opencl',
      'casita-ompt-nested',
      'motiv-minimal',
      'motiv-mpi-pthreads',
      'school-mpi-io',
    ]) {
      const report = reportOf(await openTrace(publicTrace(`otf2/${name}`)));
      expect(flaws(report), name).toEqual([]);
      expect(report.findings.length, name).toBeGreaterThan(0);
    }
  });
});
