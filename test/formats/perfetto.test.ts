import { deflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { encodePackets } from '../../bench/inputs/perfetto';
import { callsOf, defectsOf, openContent, openFiles, samplesOf } from './read';

const thread = { 60: { 1: 2n ** 63n + 1n, 4: { 1: 5, 2: 5, 5: 'main' } } };
const event = (time, fields, more = {}) => ({ 8: time, 10: 1, 11: { 11: 2n ** 63n + 1n, ...fields }, ...more });
const open = (packets) => openContent(encodePackets(packets));

describe('Perfetto', () => {
  const ofProcess = (uuid, name, from) => [
    { 60: { 1: uuid, 3: { 1: 100, 6: 'solver' } } },
    { 60: { 1: uuid + 1, 4: { 1: 100, 2: 100 } } },
    event(from, { 9: 1, 11: uuid + 1, 23: name }),
    event(from + 10, { 9: 2, 11: uuid + 1 }),
  ];

  it('tells apart the processes of joined files that have one pid', async () => {
    const [first, second] = [ofProcess(10, 'a', 0), ofProcess(20, 'b', 5)];
    const trace = await open([...first, ...second, first[0], first[1]]);
    expect([trace.definitions.processes.length, callsOf(trace)]).toEqual([2, [['a 0-10'], ['b 5-15']]]);
  });

  it('reads a file for each rank, aligned by the time of day', async () => {
    const file = (name, boot, day) =>
      encodePackets([
        {
          6: {
            1: [
              { 1: 6, 2: boot },
              { 1: 1, 2: 1672924880617000000n + day },
            ],
          },
        },
        ...ofProcess(10, name, boot),
      ]);
    const [a, b] = [file('a', 5000, 0n), file('b', 100, 3n)];
    const trace = await openFiles({
      't-0.proto': a,
      't-1.proto': Buffer.concat([b, b.subarray(0, 5)]),
      't-2.proto': '',
    });
    expect(callsOf(trace)).toEqual([['a 0-10'], ['b 3-13']]);
    expect(defectsOf(trace)).toEqual({ unreadableFile: 1, truncatedFile: 1 });
    await expect(openFiles({ 'before.pftrace': a, 'after.pftrace': b })).rejects.toThrow('several traces');
  });

  it('keeps times since 1970 a nanosecond apart, also in compressed packets', async () => {
    const start = 1672924880617000001n;
    const packets = [event(start + 1n, { 9: 2 }), event(start, { 9: 1, 23: 'größe' }), thread];
    for (const trace of [await open(packets), await open([{ 50: deflateSync(encodePackets(packets)) }])])
      expect([callsOf(trace), trace.definitions.locations[0].name]).toEqual([[['größe 0-1']], 'main']);
  });

  /** A zstd frame with a window of 2^(10 + exponent) bytes, and one stored block. */
  const zstdOf = (bytes, exponent) =>
    Buffer.concat([
      Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, exponent << 3, (bytes.length << 3) | 1, bytes.length >> 5, 0),
      bytes,
    ]);

  it('reads packets that zstd compressed, skips damaged ones, and refuses an absurd window', async () => {
    const packets = encodePackets([event(1, { 9: 1, 23: 'packed' }), event(3, { 9: 2 })]);
    const trace = await open([thread, { 133: zstdOf(packets, 0).subarray(0, 20) }, { 133: zstdOf(packets, 0) }]);
    expect([callsOf(trace), defectsOf(trace)]).toEqual([[['packed 0-2']], { damagedRecord: 1 }]);
    await expect(open([thread, { 133: zstdOf(packets, 20) }])).rejects.toThrow('bytes in one compressed block');
  });

  it("follows a sequence's defaults, interned names and incremental clock", async () => {
    const trace = await open([
      thread,
      {
        6: {
          1: [
            { 1: 6, 2: 1_000_000 },
            { 1: 3, 2: 500_000 },
          ],
        },
      },
      {
        10: 2,
        13: 1,
        59: { 58: 64, 11: { 11: 2n ** 63n + 1n } },
        12: { 2: { 1: 1, 2: 'inner' } },
        6: {
          1: [
            { 1: 3, 2: 501_000 },
            { 1: 64, 2: 77, 3: 1, 4: 1000 },
          ],
        },
      },
      { 8: 1, 10: 2, 11: { 9: 1, 10: 1 } },
      { 8: 3, 10: 2, 11: { 9: 2 } },
      event(1_000_000, { 9: 1, 23: 'outer', 4: { 10: 'size', 4: 3 } }),
      event(1_009_000, { 9: 2 }),
    ]);
    expect([callsOf(trace, 1000), trace.definitions.attributeNames]).toEqual([
      [['outer 0-9', 'outer/inner 2-5']],
      ['size'],
    ]);
  });

  it('reads counters, child tracks and legacy events, and skips what depends on lost packets', async () => {
    const trace = await open([
      thread,
      { 60: { 1: 2, 5: 2n ** 63n + 1n, 2: 'bytes', 8: { 4: 10, 5: 1 } } },
      { 60: { 1: 3, 5: 2n ** 63n + 1n, 2: 'child' } },
      event(0, { 23: 'old', 6: { 2: 88, 3: 2 } }),
      event(1000, { 9: 3, 23: 'tick', 11: 3 }),
      event(1000, { 9: 4, 11: 2, 30: 1 }),
      event(2000, { 9: 4, 11: 2, 30: 2 }),
      event(3000, { 9: 3, 10: 1 }, { 42: 1, 13: 2 }),
    ]);
    expect(callsOf(trace, 1000)).toEqual([['old 0-2'], ['tick 1-1'], []]);
    expect([samplesOf(trace), defectsOf(trace)]).toEqual([['bytes=10', 'bytes=30'], { lostPacket: 1 }]);
  });

  it('says so if a trace has only kernel data', () =>
    expect(open([{ 1: { 1: 0 } }, { 1: { 1: 1 } }])).rejects.toThrow(/no track events/));
});
