import { expect, it } from 'vitest';
import { ALL_REDUCE, rocprofFile, rocprofProcess } from './gpu-samples';
import { callsOf, contentOf, defectsOf, inPiecesOf, openContent, openFiles, reportOf, rowsOf } from './read';

const sample = rocprofFile(rocprofProcess({ gpu: 1 }));

it('reads calls, ranges, copies and kernels into one rank', async () => {
  const trace = await openContent(sample);
  expect(rowsOf(trace)).toEqual([['Thread 900', 'GPU 1, copies HtoD', 'GPU 1, queue 3']]);
  expect(callsOf(trace)).toEqual([
    [
      'hipMemcpy 0-50',
      'forward 55-75',
      'forward/hipLaunchKernel 60-70',
      'hipLaunchKernel 80-90',
      'hipDeviceSynchronize 95-910',
    ],
    ['Memcpy HtoD (Host -> Device) 10-40'],
    ['gemm() 100-400', `${ALL_REDUCE} 400-900`],
  ]);
  expect(reportOf(trace).waits.waitForDevice).toBeCloseTo(805e-9, 12);
  expect(JSON.stringify(trace.definitions)).not.toContain('hunter2');
});

it('reads the same from small pieces, and from a file that was indented with its keys sorted', async () => {
  const expected = contentOf(await openContent(sample));
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  expect(contentOf(await openContent(sample, inPiecesOf(7)))).toEqual(expected);
  expect(contentOf(await openContent(`\ufeff${JSON.stringify(JSON.parse(sample), sorted, 2)}`))).toEqual(expected);
});

it('keeps the records before a cut', async () => {
  const trace = await openContent(sample.slice(0, sample.indexOf('"hip_api"') + 30));
  expect([trace.events, defectsOf(trace)]).toEqual([2, { truncatedFile: 1 }]);
});

it.for([
  ['one machine', {}, { inferredCollective: 1 }],
  ['two machines', { hostname: 'other', boot: 9e12 }, { inferredCollective: 1, alignedByStart: 2 }],
])('reads a file for each rank on %s, beside that of their launcher', async ([, machine, defects]) => {
  const trace = await openFiles({
    '899_results.json': rocprofFile({ ...rocprofProcess({ pid: 899 }), buffer_records: {} }),
    '900_results.json': rocprofFile(rocprofProcess()),
    '901_results.json': rocprofFile(rocprofProcess({ pid: 901, gpu: 1, work: 700, ...machine })),
  });
  expect([trace.definitions.processes.length, defectsOf(trace)]).toEqual([2, defects]);
  expect(reportOf(trace).waits.waitAtNxN).toBeCloseTo(400e-9, 12);
});
