import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { diskFiles } from '../../src/main/disk/disk-files';
import { Decimal } from '../../src/shared/formats/bytes/decimal';
import { Names } from '../../src/shared/formats/bytes/names';
import { pack, unpack } from '../../src/shared/formats/sorting/packing';
import { Kind, LAST_TIE, Records } from '../../src/shared/formats/sorting/records';
import { sortedOrder } from '../../src/shared/formats/sorting/sort';
import { sortTrace } from '../../src/shared/formats/sorting/sort-trace';
import { sortedReader } from '../../src/shared/formats/sorting/sorted-reader';
import { UnsortedProcess, UnsortedTrace } from '../../src/shared/formats/sorting/unsorted-trace';
import { indexInMemory } from '../../src/shared/index/memory-index';
import { inScratchFolder } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { callsOf, openEvents, profileOf } from './read';

describe('the sort stage', () => {
  it('sorts as a stable sort does', () => {
    const random = seededRandom(1);
    for (let round = 0; round < 200; round++) {
      const disorder = 1 + random.below(200);
      const keys = Float64Array.from({ length: random.below(300) }, (_, row) => (row >> 2) + random.below(disorder));
      expect([...sortedOrder(keys, keys.length)]).toEqual([...keys.keys()].sort((a, b) => keys[a] - keys[b]));
    }
  });

  it('unpacks the records that it packed', () => {
    const random = seededRandom(4);
    const any = (list) => list[random.below(list.length)];
    const numbers = [0, 1, -1, 2 ** 31 - 1, -(2 ** 31)];
    const doubles = [...numbers, 2 ** 31, 0.5, 2 ** 61, Infinity];
    const [records, copy] = [Records.allocate(1000), Records.allocate(1000)];
    const rows = Int32Array.from({ length: 1000 }, (_, row) => row);
    for (const row of rows)
      records.set(
        row,
        any(doubles),
        random.below(16),
        any([0, 1, LAST_TIE]),
        any(numbers),
        any(numbers),
        any(numbers),
        any(doubles),
      );
    const words = new Int32Array(8000);
    pack(records, rows, 0, 1000, words, 0);
    unpack(words, 1000, copy, 0);
    expect(copy.integers).toEqual(records.integers);
  });

  it('plays records as a stable sort would, however late they come', () =>
    inScratchFolder((scratch) => {
      const random = seededRandom(5);
      const unsorted = new UnsortedTrace('test', { files: diskFiles, scratch, progress: () => {} });
      const counter = unsorted.counter({ name: 'order', unit: '', accumulated: false });
      const track = unsorted.addTrack(new UnsortedProcess(''), '');
      const keys = Array.from(
        { length: 90_000 },
        (_, row) => 4 * Math.max(0, (row >> 2) - random.below(random.below(9) ? 3 : 40)) + random.below(4),
      );
      for (const [row, key] of keys.entries())
        unsorted.spool.add(track, key >> 2, Kind.sample, key & 3, counter, 0, 0, row);
      const { definitions, plan } = sortTrace(unsorted, 'test');
      const { value } = indexInMemory(definitions, sortedReader(definitions, plan, diskFiles)).read('samples', 0);
      expect(plan.partsOfLocation[0].late).not.toEqual([]);
      expect(value.join()).toBe([...keys.keys()].sort((a, b) => keys[a] - keys[b]).join());
    }));

  it('reads decimals as Number does', () => {
    const random = seededRandom(6);
    const digits = (most) => Array.from({ length: 1 + random.below(most) }, () => random.below(10)).join('');
    const decimal = new Decimal();
    for (let round = 0; round < 2000; round++) {
      const [whole, fraction] = [digits(15), round % 3 ? `.${digits(15)}` : ''];
      const bytes = new TextEncoder().encode(`${whole}${fraction}${',:/é'[round % 4]}123`);
      expect(decimal.read(bytes, new DataView(bytes.buffer), 0)).toBe(whole.length + fraction.length);
      expect([decimal.whole, decimal.fraction]).toEqual([Number(whole), Number(`0${fraction}`)]);
    }
  });

  it('numbers names as a map does', () => {
    const random = seededRandom(2);
    const names = new Names();
    const texts = Array.from({ length: 20_000 }, () =>
      Array.from({ length: random.below(14) }, () => 'ab'[random.below(2)]).join(''),
    );
    const idOf = (text) =>
      names.id(new DataView(new TextEncoder().encode(`${text}${random.below(10)}...`).buffer), 0, text.length);
    expect(texts.map((text) => names.texts[idOf(text)])).toEqual(texts);
    expect(names.texts).toEqual([...new Set(texts)]);
  });

  it('keeps every one of many overlapping slices whole', async () => {
    const random = seededRandom(3);
    const events = Array.from({ length: 300 }, (_, index) => ({
      ph: 'X',
      name: `f${index}`,
      ts: index && random.below(100),
      dur: random.below(20),
    }));
    const calls = callsOf(await openEvents(events), 1000).flat();
    expect(calls.map((call) => call.replace(/.*\//, '')).sort()).toEqual(
      events.map(({ name, ts, dur }) => `${name} ${ts}-${ts + dur}`).sort(),
    );
  });

  it('spills what does not fit in memory, and sorts it all the same', () =>
    inScratchFolder((scratch) => {
      const COUNT = 400_000;
      const unsorted = new UnsortedTrace('test', { files: diskFiles, scratch, progress: () => {} });
      const [nested, stacked] = ['nested', 'stacked'].map((name) => unsorted.addTrack(new UnsortedProcess(name), name));
      const [one, other] = [unsorted.region('one'), unsorted.region('other')];
      nested.nestsByTime = true;
      for (let call = COUNT; call > 0; call--) {
        unsorted.spool.add(nested, 10 * call, Kind.slice, 0, one, 0, 0, 10 * call + 3);
        unsorted.spool.add(stacked, 10 * call + 5, Kind.leave, 0, 0, 0, 0, 0);
        unsorted.spool.add(stacked, 10 * call, Kind.enter, 0, other, 0, 0, 0);
      }
      expect(existsSync(`${scratch}/records`)).toBe(true);
      const { definitions, plan } = sortTrace(unsorted, 'test');
      const trace = indexInMemory(definitions, sortedReader(definitions, plan, diskFiles));
      expect(trace.health).toEqual([]);
      expect(profileOf(trace)).toMatchObject(
        [5, 3].map((ticks) => ({ calls: COUNT, inclusive: trace.seconds(ticks * COUNT) })),
      );
    }));
});
