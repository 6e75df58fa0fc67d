import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { pajeHead } from '../../bench/inputs/paje';
import { diskFiles } from '../../src/main/disk/disk-files';
import { InputError } from '../../src/shared/base/input-error';
import { inScratchFolder, openTrace } from '../support/open-trace';
import { filesIn, tarOf, zipOf } from './archives';
import {
  callsOf,
  contentOf,
  defectsOf,
  inPiecesOf,
  messagesOf,
  openContent,
  openEvents,
  openFiles,
  reportOf,
} from './read';
import { generatedFormats, sampleOf, textFormats } from './samples';

const example = resolve('examples/halo-chain');

/** The message of the `InputError`, which must be one sentence that ends with what to do. */
async function refusal(opening) {
  const error = await opening.then(
    () => null,
    (error) => error,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

describe.each(generatedFormats)('%s', (format) => {
  it('is read whole, however it is packed or buffered', async () => {
    const { bytes, truth } = await sampleOf(format, 30_000);
    const trace = await openContent(bytes);
    const expected = contentOf(trace);
    expect([trace.definitions.format, trace.definitions.processes.length, expected.health]).toEqual([
      format,
      truth.ranks,
      format === 'Paraver' ? { missingLabels: 1 } : {},
    ]);
    expect(expected.messages).toHaveLength(truth.messages);
    expect(expected.calls.flat().filter((call) => !/^(computing|Running) /.test(call))).toHaveLength(truth.calls);
    const packed = [
      gzipSync(bytes),
      zipOf({ 'a b/run': bytes }),
      gzipSync(await tarOf({ run: bytes, 'log.txt': 'done' })),
    ];
    for (const content of packed) expect(contentOf(await openContent(content))).toEqual(expected);
    expect(contentOf(await openContent(bytes, inPiecesOf(7)))).toEqual(expected);
  });

  it('keeps its whole events when it is cut at any byte, and says so', async () => {
    const { bytes } = await sampleOf(format, 30_000);
    const whole = await openContent(bytes);
    const finished = (trace) =>
      callsOf(trace)
        .flat()
        .filter((call) => /^(MPI|solver|Event).*\d$/.test(call));
    const known = new Set(finished(whole));
    const first = bytes.length - 2000;
    let [events, unnoticed] = [1, 0];
    for (let length = first; length < first + 150; length++) {
      const trace = await openContent(bytes.subarray(0, length));
      expect(trace.events).toBeGreaterThanOrEqual(events);
      events = trace.events;
      expect(finished(trace).filter((call) => !known.has(call))).toEqual([]);
      const { truncatedFile, unfinishedCall, damagedRecord } = defectsOf(trace);
      expect(damagedRecord).toBeUndefined();
      if (!truncatedFile && !unfinishedCall) unnoticed++;
    }
    expect(events).toBeGreaterThan(whole.events - 100);
    // Perfetto has no mark for its end, so a cut between two packets and outside all calls leaves a whole trace.
    expect(unnoticed).toBeLessThanOrEqual(format === 'Perfetto' ? 3 : 0);
    const packed = gzipSync(bytes);
    expect(defectsOf(await openContent(packed.subarray(0, packed.length - 500))).truncatedFile).toBe(1);
  });

  it('loses only a bad record, and gives its position', async () => {
    const { bytes } = await sampleOf(format, 200_000);
    const whole = await openContent(bytes);
    const start = bytes.indexOf(format === 'Perfetto' ? '\x10\x02\n' : '\n', 100_000) + 1 || 100_000;
    const trace = await openContent(Buffer.from(bytes).fill('"?', start + 1, start + 6));
    expect(whole.events - trace.events).toBeOneOf(format === 'Perfetto' ? [1, 2] : [1]);
    const { count, message } = trace.health.find(({ kind }) => kind === 'damagedRecord');
    const [, unit, position] = /(line|byte) (\d+) of trace/.exec(message);
    const expected = unit === 'line' ? bytes.subarray(0, start).toString().split('\n').length : start;
    expect(count).toBe(1);
    expect(Math.abs(position - expected)).toBeLessThanOrEqual(format === 'Perfetto' ? 80 : 0);
  });
});

describe.each(textFormats)('%s as people save it', (format) => {
  it.each([
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['blank lines', (text) => `\n${text.replaceAll('\n', '\n \n')}`],
    ['no last line end', (text) => text.trimEnd()],
  ])('is the same with %s, under a path with spaces', async (_, change) => {
    const { bytes } = await sampleOf(format);
    const trace = await openFiles({ 'my runs/größe 1.txt': change(bytes.toString()) });
    expect(contentOf(trace)).toEqual(contentOf(await openContent(bytes)));
  });
});

it.each(['Chrome JSON', 'Perfetto'])(
  'says that a large %s trace has no arguments, and analyses it the same',
  async (format) => {
    const { bytes } = await sampleOf(format, 30_000);
    const seemingLarge = { ...diskFiles, status: (path) => ({ ...diskFiles.status(path), size: 1e9 }) };
    const [small, large] = [await openContent(bytes), await openContent(bytes, seemingLarge)];
    expect([small.paged('attributes').length > 0, large.paged('attributes').length]).toEqual([true, 0]);
    expect(contentOf(large)).toEqual({ ...contentOf(small), health: { argumentsLeftOut: 1 } });
    expect({ ...reportOf(large), trace: null }).toEqual({ ...reportOf(small), trace: null });
  },
);

it('keeps names that are not ASCII, or not even UTF-8', async () => {
  const paje = await openContent(`${pajeHead}3 0 a 1 0 a\n5 0 2 a "größe 計算"\n6 1 2 a\n`);
  const json = await openContent(Buffer.from('[{"ph":"X","name":"\\u00e9\\"\xff","ts":0,"dur":1}]', 'latin1'));
  expect([callsOf(paje, 1e9), callsOf(json, 1000)]).toEqual([[['größe 計算 0-1']], [['é"\ufffd 0-1']]]);
});

it.each([
  [
    'Paraver',
    '#Paraver (1 at 1:1):9:0:1:2(1:0,1:0)\n1:0:1:1:1:0:5:1\n1:0:1:1:1:5:9:4\n1:0:1:2:1:0:3:3\n3:0:1:1:1:5:9:0:1:2:1:0:3:8:0\n',
    1,
  ],
  [
    'Pajé',
    `${pajeHead}3 0 a 1 0 rank-0\n3 0 b 1 0 rank-1\n5 0 2 b MPI_Recv\n8 3 3 0 v b k\n6 3 2 b\n5 5 2 a MPI_Send\n7 5 3 0 v a k\n6 9 2 a\n`,
    1e9,
  ],
  [
    'Chrome JSON',
    JSON.stringify([
      { ph: 'X', name: 'MPI_Recv', pid: 1, ts: 0, dur: 3 },
      { ph: 'f', id: 1, pid: 1, ts: 3, bp: 'e' },
      { ph: 'X', name: 'MPI_Send', pid: 0, ts: 5, dur: 4 },
      { ph: 's', id: 1, pid: 0, ts: 5 },
    ]),
    1000,
  ],
])('keeps and flags a receive that ends before its send in %s', async (_, text, unit) => {
  const trace = await openContent(text);
  expect(messagesOf(trace, unit)).toEqual(['0@5 > 1@3']);
  expect(
    reportOf(trace)
      .trace.health.map(({ kind }) => kind)
      .join(),
  ).toMatch(/clock/i);
});

describe('an archive', () => {
  it('opens an OTF2 folder as .tar.gz and as .zip', async () => {
    const expected = contentOf(await openTrace(example));
    const contents = { ...filesIn(example, 'run/scorep/'), '__MACOSX/._run': Buffer.from('x') };
    for (const packed of [gzipSync(await tarOf(contents)), zipOf(contents)])
      expect(contentOf(await openContent(packed))).toEqual(expected);
  });

  it('gives what it has if it is cut', async () => {
    const contents = Object.entries(filesIn(example)).sort(
      ([a], [b]) => Number(a.includes('/')) - Number(b.includes('/')),
    );
    const packed = gzipSync(await tarOf(Object.fromEntries(contents)));
    const trace = await openContent(packed.subarray(0, Math.floor(packed.length * 0.8)));
    expect(trace.events).toBeGreaterThan(0);
    expect(defectsOf(trace).truncatedFile).toBeGreaterThan(0);
  });

  it('writes nothing outside its folder', () =>
    inScratchFolder(async (outside) => {
      const climbing = { [`${'../'.repeat(12)}${outside}/file`]: Buffer.from('x') };
      expect(await refusal(openContent(await tarOf(climbing)))).toMatch(/leads out of the archive/);
      await refusal(openContent(zipOf(climbing)));
      await refusal(openContent(await tarOf({ link: { target: outside }, 'link/file': 'x' })));
      expect(existsSync(join(outside, 'file'))).toBe(false);
    }));
});

describe('what cannot be opened', () => {
  const sion = filesIn(example);
  sion['traces.otf2'] = Buffer.from(sion['traces.otf2']).fill(2, 28, 29);
  const killed = { 'scorep.cfg': 'SCOREP_ENABLE_TRACING=true', 'traces/0.evt': 'events' };

  it.each([
    ['the folder of a killed job', () => openFiles(killed), /killed, so record it again/],
    [
      'the same, packed',
      async () => openContent(gzipSync(await tarOf(killed))),
      /trace is missing.*killed, so record it again/,
    ],
    ['a SION archive', () => openFiles(sion), /SION/],
    ['an empty file', () => openContent(''), /is empty; check/],
    ['an empty gzipped file', () => openContent(gzipSync('')), /is empty; check/],
    [
      'a file of another kind',
      () => openContent('\nname,seconds\nsolve,3\n'),
      /not a trace in a known format; open one of/,
    ],
    ['JSON of another kind', () => openContent('{"name":"idlewave"}'), /not a trace in a known format; open one of/],
    ['JSON without events', () => openContent('{"traceEvents":[]}'), /holds no events to show; check/],
    ['UTF-16', () => openContent(Buffer.from('\ufeff[{"ph":"X"}]', 'utf16le')), /UTF-16; save it as UTF-8/],
    ['old Mac line ends', () => openContent(pajeHead.replaceAll('\n', '\r')), /carriage returns alone; save it/],
    ['a folder of several traces', () => openFiles({ a: pajeHead, b: pajeHead }), /several traces \(a, b\); open one/],
  ])('gets one sentence: %s', async (_, open, pattern) => {
    const message = await refusal(open());
    expect(message).toMatch(pattern);
    expect(message).not.toMatch(/\n|\. [A-Z]/);
  });

  it.each([
    ['locations', () => openContent('#Paraver (1 at 1:1):9:0:1:1(4000000000:0)\n')],
    ['locations', () => openContent('#Paraver (1 at 1:1):9:0:1:4000000000(1:0)\n')],
    ['nested calls', () => openEvents(Array.from({ length: 100_001 }, (_, ts) => ({ ph: 'B', ts })))],
    ['bytes in one name', () => openEvents([{ ph: 'X', name: 'x'.repeat(1_000_001) }])],
    ['bytes in one record', () => openContent(Buffer.alloc(66e6, 'x').fill('[{"ph":"', 0, 8))],
    [
      'unpacked bytes for each packed byte',
      () => openContent(gzipSync(Buffer.alloc(50e6, '\n').fill(pajeHead, 0, pajeHead.length))),
    ],
  ])('names the limit on %s', async (limit, open) => {
    expect(await refusal(open())).toContain(`${limit}, which is the limit`);
  });
});
