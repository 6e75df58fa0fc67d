import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { regionsOfPath } from '../../src/shared/trace/call-tree';
import { inScratchFolder, openTrace } from '../support/open-trace';
import { speller } from './spelled-archive';

const EPOCH = 1790000000000000001n;
const THREAD = 2n ** 60n + 1n;
const NAMES = ['', 'main', 'solve', 'MPI_Send', 'MPI_Recv', 'größe', 'heat'];

/** "time:path" for each step. */
function stepsOf(trace, location) {
  const names = (path) => regionsOfPath(trace.callTree, path).map((region) => trace.definitions.regions[region].name);
  return Array.from(trace.steps(location), ({ length, time, path }) =>
    Array.from({ length: length - 1 }, (_, row) => `${time[row + 1]}:${names(path[row + 1]).join('/')}`),
  )
    .flat()
    .join(' ');
}

describe.each(['little', 'big'])('%s-endian OTF2', (order) => {
  const { c, fixed, text, doubleBits, define, event, write, ...spell } = speller(order);
  const at = (time) => spell.at(EPOCH + BigInt(time));
  const [enter, leave] = [12, 13].map((id) => (region) => event(id, c(region)));
  const group = (id, type, members, flags = 0) =>
    define(18, c(id), c(0), 0, c(members.length), ...members.map(c), type, 4, c(flags));
  /** Rank 0 is location 7 with a second thread, rank 1 is location 3. The regions stop where those of OTF2 1.0 do. */
  const common = [
    define(5, c(1000), c(EPOCH), c(100)),
    ...NAMES.map((name, id) => define(10, c(id), text(name))),
    define(12, c(0), c(0), c(0), c(null)),
    ...[0, 1].map((id) => define(13, c(id), c(0), 1, c(0))),
    ...[
      [3, 0],
      [7, 1],
      [THREAD, 1],
    ].map(([id, process]) => define(14, c(id), c(0), 1, c(0), c(process))),
    ...[1, 2, 3, 4].map((name) => define(15, c(name - 1), c(name), c(0), 1, c(0), c(0), c(0))),
    group(0, 4, [7, 3]),
  ];
  const open = ({ definitions = [], events = [], local = [], locations = {}, change = (_folder) => {}, ...rest }) =>
    inScratchFolder((folder) => {
      const all = { 7: { events, local }, 3: { events: [] }, [THREAD]: { events: [] }, ...locations };
      const anchor = write(folder, { definitions: [...common, ...definitions], locations: all, ...rest });
      change(folder);
      return openTrace(anchor);
    });

  it('applies mapping tables, and skips unknown records and appended fields', async () => {
    const trace = await open({
      local: [define(5, 3, c(2), 1, c(300), c(1), c(70000), c(0))],
      events: [
        at(0),
        at(0),
        enter(70000),
        event(200, 1, 2, 3),
        at(4),
        enter(300),
        event(11, 1, 9, 9),
        at(6),
        leave(300),
        leave(70000),
      ],
    });
    expect(stepsOf(trace, 0)).toBe('0:main 4:main/solve 6:main 6:');
    expect([trace.events, trace.health]).toEqual([6, []]);
    expect(trace.definitions.locations.map(({ rank }) => rank)).toEqual([0, 0, 1]);
  });

  it('interpolates clock offsets, extrapolates beyond them, and rounds ties to even', async () => {
    const offset = (time, ticks) => define(6, fixed(EPOCH + BigInt(time), 8), c(ticks), fixed(0, 8));
    const events = [at(9), enter(0), at(11), leave(0), at(15), enter(0), at(40), leave(0)];
    const trace = await open({ events, local: [offset(10, -5), offset(20, 0), offset(30, 20)] });
    expect(stepsOf(trace, 0)).toBe('4:main 6: 12:main 80:');
    expect(stepsOf(await open({ events, local: [offset(10, -5)] }), 0)).toBe('9:main 11: 15:main 40:');
  });

  it('resolves ranks on reordered, global, self and inter-communicators, also from a worker thread', async () => {
    const communicator = (id, members) => define(22, c(id), c(0), c(members), c(null));
    const send = (id, rank) => event(14, c(rank), c(id), c(9), c(2 ** 40));
    const trace = await open({
      definitions: [
        ...[group(1, 5, [1, 0]), group(2, 5, [1, 0], 1), group(3, 6, []), group(4, 5, [0]), group(5, 5, [1])],
        ...[
          communicator(0, 1),
          communicator(1, 2),
          communicator(2, 3),
          define(43, c(3), c(0), c(4), c(5), c(null), c(0)),
        ],
      ],
      locations: {
        [THREAD]: { events: [at(1), send(0, 0), send(1, 0), send(2, 0), send(3, 0)] },
        3: { events: [at(1), send(2, 0), send(3, 0)] },
      },
    });
    const { first, peer, bytes } = trace.paged('sends');
    expect([[...first], [...peer], bytes.get(0)]).toEqual([[0, 0, 4, 6], [1, 0, 0, 1, 1, 0], 2 ** 40]);
  });

  it('turns calling contexts into calls', async () => {
    const context = (id, region, parent) => define(34, c(id), c(region), c(null), c(parent));
    const sample = (id, distance) => event(68, c(id), c(distance), c(0));
    const trace = await open({
      definitions: [context(0, 0, null), context(1, 1, 0), context(2, 2, 1), context(3, 1, 0)],
      events: [
        at(1),
        sample(1, 3),
        at(2),
        sample(3, 1),
        at(3),
        event(66, c(2), c(2)),
        at(4),
        event(67, c(2)),
        at(5),
        sample(1, 2),
        at(6),
        sample(0, 1),
      ],
    });
    expect(stepsOf(trace, 0)).toBe(
      '1:main 1:main/solve 3:main/solve/MPI_Send 4:main/solve 5:main 5:main/solve 6:main 6:',
    );
    expect(trace.health).toEqual([]);
  });

  it('reads counters, attributes, parameters and markers', async () => {
    const member = (id, name, type, exponent) => define(19, c(id), c(name), c(0), 0, 0x11, type, 1, c(exponent), c(0));
    const values = [
      [c(0), 6, fixed(-2, 2)],
      [c(0), 7, c(2 ** 32 - 3)],
      [c(0), 10, fixed(doubleBits(0.5), 8)],
      [c(0), 11, c(6)],
    ];
    const trace = await open({
      definitions: [
        member(0, 5, 8, 0),
        member(1, 6, 10, 3),
        define(20, c(0), 2, c(0), c(1), 2),
        define(11, c(0), c(5), 0),
        define(23, c(0), c(6), 1),
      ],
      events: [
        at(2),
        event(31, c(0), 2, 8, c(-7), 10, c(doubleBits(1.25))),
        event(6, c(4), ...values.flat()),
        event(33, c(0), c(-4)),
      ],
      markers: [
        define(5, c(0), text('mine'), text('note'), 0),
        define(6, c(EPOCH + 5n), c(2), c(0), 1, c(THREAD), text('here')),
      ],
    });
    const { counters, strings, attributeNames, markers } = trace.definitions;
    const [samples, attributes] = [trace.read('samples', 0), trace.read('attributes', 0)];
    expect([...samples.value].map((value, row) => [counters[samples.counter[row]].name, value])).toEqual([
      ['größe', -7],
      ['heat', 1250],
    ]);
    expect([...attributes.value].map((value, row) => (attributes.isText[row] ? strings[value] : value))).toEqual([
      -2,
      -3,
      0.5,
      'heat',
      -4,
    ]);
    expect(attributeNames[attributes.name[4]]).toBe('heat');
    expect(markers).toEqual([{ time: 5, duration: 2, category: 'mine: note', text: 'here', location: 1 }]);
  });

  const nested = [
    at(0),
    enter(0),
    at(1),
    enter(2),
    event(14, c(1), c(null), c(0), c(8)),
    at(2),
    leave(2),
    at(3),
    leave(0),
  ];

  it('keeps the whole events of a file cut at any byte', async () => {
    const ends = nested.map((_, index) => 18 + nested.slice(0, index + 1).flat().length);
    for (let length = 0; length <= ends.at(-1); length++) {
      const change = (folder) =>
        writeFileSync(join(folder, 'run/7.evt'), readFileSync(join(folder, 'run/7.evt')).subarray(0, length));
      const trace = await open({ events: nested, change });
      const whole = nested.filter(([id], index) => id !== 5 && ends[index] <= length).length;
      expect(trace.events, `${length} bytes`).toBe(whole);
      expect(trace.health.map(({ kind }) => kind)).toEqual(
        whole > 0 && whole < 5 ? ['truncatedFile', 'unfinishedCall'] : ['truncatedFile'],
      );
    }
  });

  it('says where a record is damaged, and which file is missing', async () => {
    const trace = await open({
      events: [...nested, [12, 77], at(9)],
      change: (folder) => rmSync(join(folder, 'run/3.evt')),
    });
    expect(trace.events).toBe(5);
    expect(trace.health.map(({ message }) => message)).toEqual([
      expect.stringContaining('3.evt'),
      expect.stringMatching(/7\.evt, near byte \d+/),
    ]);
  });

  it.each([
    [{ substrate: 2 }, 'SIONlib'],
    [{ substrate: 3 }, 'set to write no files'],
    [{ compression: 2 }, 'zlib'],
    [{ change: (folder) => writeFileSync(join(folder, 'run.def'), '') }, 'list no process or thread'],
    [{ change: (folder) => rmSync(join(folder, 'run'), { recursive: true }) }, 'missing the folder of events'],
  ])('refuses %j with its cause', async (variant, cause) => {
    await expect(open(variant)).rejects.toThrow(cause);
  });
});
