import { expect, test } from 'vitest';
import { keyOfNeed, Lookup, SceneSource } from '../../src/shared/scene/source';
import { TileLevel } from '../../src/shared/scene/tiles';

const plans = [0, 1].map((firstLocation) => ({ firstLocation, locationCount: 1 }));
const extent = { range: { from: 0, to: 9 }, initEnd: null, finalizeStart: null };

test('a skim is asked for until its block has sharper cells or the index is whole, and then stands in', () => {
  const loaded = new Map();
  const source = new SceneSource({ plans }, (need) => loaded.get(keyOfNeed(need)));
  const need = (level) => source.summaryNeed({ block: 0, level, x: 0 });
  const kinds = () => [4, 5].map((level) => need(level).chunk.kind);
  expect(kinds()).toEqual(['summary', 'summary']);
  source.skims[0] = { ...extent, level: 5 };
  expect([kinds(), source.isSkimmed]).toEqual([['skim', 'skim'], false]);
  source.skims[1] = source.skims[0];
  source.addBlocks([extent], 0);
  expect([kinds(), source.isSkimmed]).toEqual([['summary', 'skim'], true]);
  loaded.set(keyOfNeed(need(5)), new Uint8Array(8));
  source.addBlocks([extent], 1);
  expect(kinds()).toEqual(['summary', 'summary']);

  const lookup = new Lookup(source);
  const tiles = new TileLevel(lookup, 5, source.summaryNeed, 8);
  tiles.request(0, 0, 9);
  expect([tiles.hasHoles, [...lookup.missing.values()]]).toEqual([false, [need(5)]]);
});
