import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { parseProcessor } from '../../src/shared/models/counters/processor-file';
import { boundsOf } from '../../src/shared/models/hardware/bounds';
import { bounds, roofline, topDown } from '../../src/shared/query/models/hardware';
import { defaultMachine } from '../../src/shared/simulation/machine';
import { makeTrace } from '../support/made-trace';

/** Each rank runs `kernel` for its milliseconds, in which the counters grow by `counts`, and then spins in a barrier. */
function counted(counts, milliseconds = [1000], end = 1100) {
  const values = Object.values(counts);
  const rank = (ticks) => (r) => {
    const sample = (time, factor) => {
      for (const [counter, value] of values.entries()) r.builder.at(time).sample(counter, value * factor);
    };
    r.call('kernel', 0, ticks, () => sample(0, 0));
    sample(ticks, 1);
    r.collective('barrier', ticks, end);
    sample(end, 5);
  };
  const define = ({ counters }) =>
    counters.push(...Object.keys(counts).map((name) => ({ name, unit: '', accumulated: true })));
  return new Analysis(makeTrace(milliseconds.map(rank), { ticksPerSecond: 1000, define }));
}

const close = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 9)]));

describe('roofline', () => {
  const triad = { PAPI_DP_OPS: 2e8, PAPI_L3_TCM: 5e7 };

  test('the STREAM triad is bound by memory', () => {
    const figures = { peak: '352 Gflop/s', bandwidth: '53.2GB/s', ceilings: 'L2=90GB/s, scalar=4.4GFLOPS' };
    const { regions, roof } = counted(triad).query(roofline, { figures });
    expect(regions).toMatchObject([
      { name: 'kernel', intensity: 1 / 16, flopsPerSecond: 2e8, attainable: 3.325e9, limit: 'memory' },
    ]);
    expect(roof.ceilings.map(({ rate }) => rate)).toEqual([352e9, 53.2e9, 90e9, 4.4e9]);
  });

  test("cores share their domain's bandwidth", () => {
    const roofFor = (ranks) =>
      counted(triad, Array(ranks).fill(1000)).query(roofline, { machine: defaultMachine }).roof;
    expect(roofFor(1)).toMatchObject({ peak: 35.2e9, bandwidth: 16.4e9 });
    expect(roofFor(20).bandwidth).toBe(5.32e9);
  });

  test('a point well above its roof says that the machine is wrong', () => {
    const notesAt = (peak) =>
      counted(triad)
        .query(roofline, { figures: { peak, bandwidth: '50GB/s' } })
        .notes.join();
    expect(notesAt('0.17 Gflop/s')).toMatch(/kernel runs at 118% of its roof.*peak rate is too low/);
    expect(notesAt('0.19 Gflop/s')).not.toMatch(/of its roof/);
  });

  test('says what to record', () => {
    expect(counted({ PAPI_TOT_CYC: 1 }).query(roofline, {}).unavailable).toMatch(/Record PAPI_DP_OPS/);
    expect(counted({ PAPI_TOT_CYC: 1 }).query(topDown, {}).unavailable).toMatch(/UOPS_ISSUED:ANY/);
  });
});

describe('Top-Down', () => {
  const shares = close({ frontend: 0.1, badSpeculation: 0.1, retiring: 0.5, backend: 0.3 });
  const arm = { op_spec: 600, op_retired: 500, STALL_SLOT: 400, stall_slot_frontend: 100, stall_slot_backend: 300 };

  test.each([
    [
      'Intel',
      {
        'CPU_CLK_UNHALTED.THREAD': 1000,
        'IDQ_UOPS_NOT_DELIVERED:CORE': 400,
        'skx::UOPS_ISSUED:ANY': 2200,
        'UOPS_RETIRED.RETIRE_SLOTS': 2000,
        'int_misc.recovery_cycles': 50,
      },
    ],
    [
      'Intel Ice Lake',
      { 'topdown-retiring': 50, 'topdown-bad-spec': 10, 'topdown-fe-bound': 10, 'topdown-be-bound': 30 },
    ],
    [
      'AMD Zen 4',
      {
        PAPI_TOT_CYC: 1000,
        ex_ret_ops: 3000,
        'de_src_op_disp.all': 3600,
        'de_no_dispatch_per_slot.no_ops_from_frontend': 600,
        'de_no_dispatch_per_slot.backend_stalls': 1800,
      },
    ],
    ['Arm', arm],
  ])('%s', (processor, counts) => {
    expect(counted(counts).query(topDown, {})).toMatchObject({ processor, total: shares, regions: [shares] });
  });

  test("a processor of the user's own", () => {
    const processor = parseProcessor(readFileSync('examples/counters/risc-v-prototype.yml', 'utf8'), 'file');
    const run = counted({
      mcycle: 1000,
      minstret: 1000,
      mhpmcounter3: 640,
      mhpmcounter5: 4,
      mhpmcounter6: 1,
      mhpmcounter7: 1200,
      mhpmcounter8: 200,
    });
    expect(run.query(topDown, { processor })).toMatchObject({ processor: 'RISC-V prototype', total: shares });
    expect(run.query(roofline, { processor }).regions[0].intensity).toBe(2);
    const wide = parseProcessor('like: arm\nslots: 8 * cycles', 'wide');
    expect(counted({ ...arm, cpu_cycles: 250 }).query(topDown, { processor: wide }).total.frontend).toBe(0.05);
  });

  test.each([
    ['flop: a', /"flop" is unknown/],
    ['flops: a +', /is not a formula/],
    ['flops: exit(1)', /is not a formula/],
    ['flops: 2,5 * a', /is not a formula/],
  ])('refuses %j', (text, message) => expect(() => parseProcessor(text, 'file')).toThrow(message));
});

describe('bounds', () => {
  const figures = {
    clock: '2GHz',
    flopsPerCycle: '4',
    essentialLoadsStores: '6e9',
    loadsStoresPerCycle: '2',
    issueWidth: '4',
    cyclesPerInstruction: '0.3',
    cachePenalty: '10',
    memoryLatency: '200',
    loadedLatency: '280',
  };
  const counts = { flops: 8e9, instructions: 16e9, firstLevelMisses: 5e7, lastLevelMisses: 1e7 };
  const secondsOf = ({ levels }) => levels.map(({ seconds }) => seconds && Number(seconds.toFixed(9)));

  test('each level adds its part, and the largest gap is named', () => {
    const numbers = Object.fromEntries(Object.entries(figures).map(([name, text]) => [name, Number(text)]));
    const result = boundsOf({
      ...numbers,
      ...counts,
      clock: 2e9,
      cores: 2,
      imbalance: 1.1,
      usefulSeconds: 2.2,
      measuredSeconds: 2.5,
    });
    expect(secondsOf(result)).toEqual([0.5, 0.75, 1, 1.2, 1.3, 1.8, 2, 2.2]);
    expect(result.unexplainedSeconds).toBeCloseTo(0.3);
    expect(result.largestGap).toMatchObject({ from: 'MACS1', to: 'MACS12', seconds: expect.closeTo(0.5) });
  });

  test('a trace gives the counts, the imbalance and the messages', () => {
    const run = counted(
      { PAPI_DP_OPS: 4e9, PAPI_TOT_INS: 8e9, PAPI_L1_DCM: 2.5e7, PAPI_L3_TCM: 5e6 },
      [1980, 2420],
      2500,
    );
    expect(secondsOf(run.query(bounds, { figures }))).toEqual([0.5, 0.75, 1, 1.2, 1.3, 1.88, 2.08, 2.28]);
    expect(run.query(bounds, { figures: { ...figures, memoryLatency: '900' } }).warnings[0]).toMatch(
      /^The time of level MACS12 is above/,
    );
  });

  test('without counters, gaps merge across the unavailable levels', () => {
    const result = counted({}, [1000, 3000], 3100).query(bounds, {});
    expect(secondsOf(result)).toEqual([null, null, null, null, null, 2.1, null, 3.1]);
    expect(result.levels[5].status).toBe('measured');
    expect(result.largestGap).toMatchObject({ from: null, to: 'MACS12' });
    expect(result.advice).toMatch(/PAPI_TOT_INS/);
  });
});
