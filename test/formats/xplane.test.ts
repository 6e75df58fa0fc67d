import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { ALL_REDUCE, jaxEvents, jaxPlanes, xplaneFile } from './gpu-samples';
import {
  callsOf,
  contentOf,
  defectsOf,
  inPiecesOf,
  openContent,
  openEvents,
  openFiles,
  reportOf,
  rowsOf,
} from './read';

const sortedCalls = (trace) => callsOf(trace).map(String).sort();

it('makes a rank of each GPU, with the thread that launches its work', async () => {
  const trace = await openContent(xplaneFile());
  expect(rowsOf(trace)).toEqual([
    ['python', 'execute/0', 'GPU 0, stream 13', 'Annotations'],
    ['execute/1', 'GPU 1, stream 13', 'Annotations'],
  ]);
  expect(callsOf(trace).slice(0, 4)).toEqual([
    ['ProfilerStep 0-950', 'ProfilerStep/train 0-950'],
    ['Launch of fusion_1 10-20', 'cuLaunchKernelEx 30-40'],
    [
      'Memcpy HtoD (Pinned -> Device) 50-90',
      'fusion.1 100-400',
      'fusion.1/fusion_1 100-400',
      'all-reduce.2 400-900',
      `all-reduce.2/${ALL_REDUCE} 400-900`,
    ],
    ['jit_step 100-900'],
  ]);
  const { waits, devices } = reportOf(trace);
  expect(waits.waitAtNxN).toBeCloseTo(400e-9, 12);
  expect(devices.map(({ kernels }) => kernels)).toEqual([2, 2]);
});

it("reads the same from small pieces, and from JAX's Chrome JSON", async () => {
  const trace = await openContent(xplaneFile());
  expect(contentOf(await openContent(xplaneFile(), inPiecesOf(3)))).toEqual(contentOf(trace));
  const converted = await openEvents(jaxEvents());
  expect(sortedCalls(converted)).toEqual(sortedCalls(trace));
  const devicesOf = (own) =>
    JSON.stringify(reportOf(own).devices, (key, value) => (key === 'region' ? undefined : value));
  expect(devicesOf(converted)).toEqual(devicesOf(trace));
});

it('aligns the files of hosts, whose lines count from the profile or from 1970, and prefers them to their JSON', async () => {
  const planes = { '/host:CPU': { python: [['train', 0, 950]] } };
  const start = 1_700_000_000_000_000_001n;
  const trace = await openFiles({
    'a.xplane.pb': xplaneFile(planes, start, 500n),
    'b.xplane.pb': xplaneFile(planes, 0n, start + 507n),
    'a.trace.json.gz': gzipSync(JSON.stringify(jaxEvents(planes))),
  });
  expect([trace.definitions.format, callsOf(trace)]).toEqual(['XPlane', [['train 0-950'], ['train 7-957']]]);
});

it('shows the lines of other devices as lanes of the host', async () => {
  const planes = {
    '/device:TPU:0': { 'XLA Ops': [['fusion', 5, 9]] },
    '/host:CPU': { python: jaxPlanes['/host:CPU'].python },
  };
  for (const trace of [await openContent(xplaneFile(planes)), await openEvents(jaxEvents(planes))])
    expect(rowsOf(trace)).toEqual([['python', '/device:TPU:0, XLA Ops']]);
});

it('keeps the planes before a cut', async () => {
  const bytes = xplaneFile();
  const trace = await openContent(bytes.subarray(0, bytes.indexOf('/host:CPU')));
  expect(defectsOf(trace)).toMatchObject({ truncatedFile: 1 });
  expect(reportOf(trace).devices).toHaveLength(2);
});
