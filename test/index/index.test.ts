import { describe, expect, it } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { Block } from '../../src/shared/index/block';
import { ByteWriter } from '../../src/shared/index/byte-writer';
import { CellWriter, regionOfWord, shareOfWord } from '../../src/shared/index/cells';
import { eventTileOf, readEventTile, splitEventTile } from '../../src/shared/index/event-tiles';
import { MemoryStore } from '../../src/shared/index/memory-index';
import { readSummary, summaryTileWidth } from '../../src/shared/index/summaries';
import { encodeTable, TableReader } from '../../src/shared/index/table-codec';
import { writeBlock } from '../../src/shared/index/write-block';
import { functionProfile } from '../../src/shared/query/profile/function-profile';
import { GrowingCallTree } from '../../src/shared/trace/call-tree';
import { emptyDefinitions } from '../../src/shared/trace/definitions';
import { OpenRequests } from '../../src/shared/trace/open-requests';
import { classifyRegion } from '../../src/shared/trace/regions';
import { allocateSteps } from '../../src/shared/trace/steps';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

const NAMES = ['f', 'g', 'h', 'MPI_Wait', 'MPI_Send'];

/** A random walk with recursion, equal times and gaps, as [time, region or -1 for a leave]. */
function randomWalk(random, steps, start) {
  const events = [];
  let time = start;
  for (let depth = 0; events.length < steps || depth > 0; ) {
    time += random() < 0.3 ? 0 : random() < 0.002 ? random.below(5000) : random.below(20);
    const enters = events.length < steps && (depth === 0 || (depth < 4 && random() < 0.5));
    events.push([time, enters ? random.below(NAMES.length) : -1]);
    depth += enters ? 1 : -1;
  }
  return events;
}

/** Calls `visit(from, to, stack)` for each stretch between two events. */
function forEachStretch(events, visit) {
  const stack = [];
  events.forEach(([time, region], index) => {
    if (region < 0) stack.pop();
    else stack.push(region);
    if (stack.length > 0) visit(time, events[index + 1][0], stack);
  });
}

const play = (events, builder) => {
  for (const [time, region] of events) {
    if (region < 0) builder.at(time).leave();
    else builder.at(time).enter(region);
  }
};
const define = (definitions) => definitions.regions.push(...NAMES.map((name) => classifyRegion(name)));

describe('statistics', () => {
  it.each([1, 2, 3])('are exact for any range (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const walks = [randomWalk(random, 60_000, -700), randomWalk(random, 4096, 0), [], randomWalk(random, 9, 2 ** 40)];
    const analysis = new Analysis(
      makeTrace(
        walks.map(
          (walk) =>
            ({ builder }) =>
              play(walk, builder),
        ),
        { define },
      ),
      { clockCorrection: false },
    );
    for (let trial = 0; trial < 12; trial++) {
      const pick = () => walks[0][random.below(walks[0].length)][0] + random.below(2);
      const [from, to] = trial === 0 ? [-Infinity, Infinity] : [pick(), pick()].sort((a, b) => a - b);
      const expected = NAMES.map((name, region) => ({ region, name, calls: 0, inclusive: 0, exclusive: 0 }));
      for (const walk of walks) {
        for (const [time, region] of walk) if (region >= 0 && time >= from && time < to) expected[region].calls++;
        forEachStretch(walk, (start, end, stack) => {
          const overlap = Math.max(0, Math.min(end, to) - Math.max(start, from));
          expected[stack.at(-1)].exclusive += overlap;
          for (const region of new Set(stack)) expected[region].inclusive += overlap;
        });
      }
      const profile = analysis.query(functionProfile, { range: { from, to } }).sort((a, b) => a.region - b.region);
      expect(profile).toEqual(expected.filter(({ calls, inclusive }) => calls + inclusive > 0));
    }
  });
});

describe('tiles', () => {
  const random = seededRandom(7);
  const walks = [randomWalk(random, 70_000, -3000), randomWalk(random, 300, 500), randomWalk(random, 5000, 0)];
  const definitions = emptyDefinitions('test', 1);
  define(definitions);
  const store = new MemoryStore();
  const info = writeBlock(
    definitions,
    { firstLocation: 0, locationCount: 3 },
    (location, builder) => play(walks[location], builder),
    store,
  );
  const block = new Block(info, store.read(info.directory.offset, info.directory.length), new GrowingCallTree());

  it.each([0, 3, 7, 8, 9, 10, 13, 17, 25])('at level %i give each cell its true shares of work and MPI', (level) => {
    const width = summaryTileWidth(info);
    const isFromSteps = level <= info.summaries[0].level;
    for (const x of [-1, 0, 1]) {
      const words = readSummary(
        info,
        block,
        store,
        { level, firstCell: x * summaryTileWidth(info), cells: summaryTileWidth(info) },
        new CellWriter(definitions.regions),
      );
      walks.forEach((walk, location) => {
        const ticks = Array.from({ length: width }, () => NAMES.map(() => 0));
        forEachStretch(walk, (from, to, stack) => {
          const end = Math.min((x + 1) * width, to / 2 ** level);
          for (let cell = Math.max(x * width, Math.floor(from / 2 ** level)); cell < end; cell++) {
            ticks[cell - x * width][stack.at(-1)] +=
              Math.min(to, (cell + 1) * 2 ** level) - Math.max(from, cell * 2 ** level);
          }
        });
        const wrong = ticks.filter((byRegion, cell) =>
          [byRegion.slice(0, 3), byRegion.slice(3)].some((ofKind, kind) => {
            const word = words[(location * width + cell) * 2 + kind];
            const total = ofKind.reduce((a, b) => a + b);
            const isDominant = !isFromSteps || total === 0 || byRegion[regionOfWord(word)] === Math.max(...ofKind);
            return (
              Math.abs(shareOfWord(word) - (total / 2 ** level) * 255) > 2 ||
              (word === 0) !== (total === 0) ||
              !isDominant
            );
          }),
        );
        expect(wrong).toEqual([]);
      });
    }
  });

  it('of events hold every step', () => {
    const lastTiles = walks.map((_, location) =>
      eventTileOf(block, location, block.pagesOf(location, 'steps').end - 1),
    );
    const tiles = Array.from({ length: Math.max(...lastTiles) + 1 }, (_, tile) =>
      splitEventTile(block, tile, readEventTile(block, store, tile)),
    );
    expect(tiles.length).toBeGreaterThan(1);
    const { region } = block.tree.nodes.rows;
    walks.forEach((walk, location) => {
      const events = [];
      const { first, end } = block.pagesOf(location, 'steps');
      for (let page = first; page < end; page++) {
        const { length, time, path } = block.decodeSteps(
          tiles[eventTileOf(block, location, page)].get(page),
          allocateSteps(),
        );
        for (let row = 1; row < length; row++)
          events.push([time[row], path[row] > path[row - 1] ? region[path[row]] : -1]);
      }
      expect(events.join()).toBe(walk.join());
    });
  });
});

describe('the builder', () => {
  const profileOf = (trace) =>
    Object.fromEntries(
      new Analysis(trace, { clockCorrection: false })
        .query(functionProfile, {})
        .map(({ name, calls, exclusive }) => [name, [calls, exclusive]]),
    );

  it('gives suspended time to the running task, and counts a resumed task once', () => {
    const trace = makeTrace([
      ({ builder, regionOf }) => {
        builder.at(0).enter(regionOf('barrier'));
        builder.at(1).switchTask('a');
        builder.enter(regionOf('a'));
        builder.at(3).switchTask('b');
        builder.enter(regionOf('b'));
        builder.at(7).leave();
        builder.switchTask('a');
        builder.at(8).leave();
        builder.switchTask(null);
        builder.at(10).leave();
      },
    ]);
    expect(profileOf(trace)).toEqual({ barrier: [1, 3], a: [1, 3], b: [1, 4] });
    expect(trace.health).toEqual([]);
  });

  it('repairs and reports calls that do not nest or end, and time that runs backwards', () => {
    const trace = makeTrace([
      ({ builder, regionOf }) => {
        builder.at(0).enter(regionOf('main'));
        builder.at(1).enter(regionOf('outer'));
        builder.at(2).enter(regionOf('inner'));
        builder.at(5).leaveRegion(regionOf('outer'));
        builder.at(4).leaveRegion(regionOf('inner'));
        builder.at(9);
      },
    ]);
    expect(profileOf(trace)).toEqual({ main: [1, 5], outer: [1, 1], inner: [1, 3] });
    expect(trace.health.map(({ kind, count }) => [kind, count])).toEqual([
      ['unfinishedCall', 1],
      ['unbalancedLeave', 2],
      ['timeRanBackwards', 1],
    ]);
  });
});

it('a table survives encoding, whatever its numbers', () => {
  const schema = {
    whole: 'f64',
    real: 'f64',
    same: 'i32',
    small: 'u8',
    huge: 'f64',
    near: 'time',
    far: 'time',
    wide: 'i32',
  };
  const table = {
    length: 4,
    whole: Float64Array.of(-(2 ** 51), 2 ** 51, 2 ** 31, -1),
    real: Float64Array.of(1, 0.25, Number.NaN, -Infinity),
    near: Float64Array.of(2 ** 50, 2 ** 50 + 127, 2 ** 50 - 1, 2 ** 50),
    far: Float64Array.of(0, 2 ** 31 - 1, -1, 128),
    wide: Int32Array.of(-1, 32768, 0, 1),
    same: Int32Array.of(-7, -7, -7, -7),
    small: Uint8Array.of(0, 255, 3, 3),
    huge: Float64Array.of(2 ** 64, 2 ** 64, 2 ** 64, 2 ** 64),
  };
  const out = new ByteWriter();
  encodeTable(schema, table, out);
  expect(new TableReader(Uint8Array.of(0, ...out.view()).subarray(1)).read(schema)).toEqual(table);
});

it('open requests behave like a map', () => {
  const random = seededRandom(5);
  const [requests, map] = [new OpenRequests(), new Map()];
  for (let step = 0; step < 20_000; step++) {
    const id = random.below(300) * (step % 2 ? 8 : 2 ** 32);
    if (random() < 0.55) {
      expect(requests.put(id, step)).toBe(map.get(id) ?? -1);
      map.set(id, step);
    } else {
      expect(requests.take(id)).toBe(map.get(id) ?? -1);
      map.delete(id);
    }
  }
  expect(new Map(requests.drain())).toEqual(map);
});
