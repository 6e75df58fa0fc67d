import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const COUNTERS = [
  'PAPI_DP_OPS',
  'PAPI_L3_TCM',
  'PAPI_TOT_INS',
  'PAPI_TOT_CYC',
  'PAPI_L1_DCM',
  'topdown-retiring',
  'topdown-bad-spec',
  'topdown-fe-bound',
  'topdown-be-bound',
];

/** Each runs for its milliseconds, in which the counters grow by these millions. */
const KERNELS = [
  ['triad', 400, [320, 80, 900, 800, 90, 25, 1, 4, 70]],
  ['dgemm', 250, [6000, 8, 1500, 500, 30, 80, 2, 3, 15]],
  ['stencil', 150, [450, 14, 500, 300, 40, 45, 15, 10, 30]],
];

/** Writes a Paraver trace of two ranks with hardware counters, and returns its path. */
export function writeCounterTrace(folder) {
  const types = COUNTERS.map((_, counter) => 42000000 + counter);
  const lines = ['#Paraver (01/01/2024 at 12:00):800000000_ns:1(2):1:2(1:1,1:1)'];
  for (const task of [1, 2]) {
    let time = 0;
    const event = (kernel, counts) =>
      lines.push(
        `2:${task}:1:${task}:1:${time}:60000019:${kernel}:${types.map((type, at) => `${type}:${counts[at] * 1e6}`).join(':')}`,
      );
    for (const [index, [, milliseconds, counts]] of KERNELS.entries()) {
      event(
        index + 1,
        types.map(() => 0),
      );
      time += milliseconds * 1e6;
      event(0, counts);
    }
  }
  const labels = [
    `EVENT_TYPE\n0 60000019 User function\nVALUES\n0 End\n${KERNELS.map(([name], index) => `${index + 1} ${name}`).join('\n')}`,
    `EVENT_TYPE\n${COUNTERS.map((name, at) => `7 ${types[at]} ${name}`).join('\n')}`,
  ];
  writeFileSync(join(folder, 'kernels.pcf'), `${labels.join('\n\n')}\n`);
  writeFileSync(join(folder, 'kernels.prv'), `${lines.join('\n')}\n`);
  return join(folder, 'kernels.prv');
}
