import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { diskFiles } from '../../src/main/engine/disk-files';
import { Names } from '../../src/shared/formats/bytes/names';
import { Draft, DraftProcess } from '../../src/shared/formats/sorting/draft';
import { finishDraft } from '../../src/shared/formats/sorting/finish-draft';
import { Kind } from '../../src/shared/formats/sorting/records';
import { sortedOrder } from '../../src/shared/formats/sorting/sort';
import { sortedReader } from '../../src/shared/formats/sorting/sorted-reader';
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
      const draft = new Draft('test', { files: diskFiles, scratch, progress: () => {} });
      const [nested, stacked] = ['nested', 'stacked'].map((name) => draft.addTrack(new DraftProcess(name), name));
      const [one, other] = [draft.region('one'), draft.region('other')];
      nested.nestsByTime = true;
      for (let call = COUNT; call > 0; call--) {
        draft.spool.add(nested, 10 * call, Kind.slice, 0, one, 0, 0, 10 * call + 3);
        draft.spool.add(stacked, 10 * call + 5, Kind.leave, 0, 0, 0, 0, 0);
        draft.spool.add(stacked, 10 * call, Kind.enter, 0, other, 0, 0, 0);
      }
      expect(existsSync(`${scratch}/records`)).toBe(true);
      const { definitions, plan } = finishDraft(draft, 'test');
      const trace = indexInMemory(definitions, sortedReader(definitions, plan, diskFiles));
      expect(trace.health).toEqual([]);
      expect(profileOf(trace)).toMatchObject(
        [5, 3].map((ticks) => ({ calls: COUNT, inclusive: trace.seconds(ticks * COUNT) })),
      );
    }));
});
