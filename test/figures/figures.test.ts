import { crc32, inflateSync } from 'node:zlib';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { FIGURE_START } from '../../src/shared/figures/figure';
import { figureTasks } from '../../src/shared/figures/figure-task';
import { stripsSvg } from '../../src/shared/figures/strips-svg';
import { channelsOf } from '../../src/shared/scene/colours';
import { defaultView } from '../../src/shared/view/view';
import { colourAt, drawer, palette } from '../scene/draw';
import { makeTrace } from '../support/made-trace';
import { makeOtf2 } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { sharedIsMissing } from '../support/shared-files';

const { figure } = figureTasks;

function draw(traces, options = {}, run = {}) {
  const inputs = traces.map((trace) => new Analysis(trace).query({ needs: figure.needs, run: (input) => input }, {}));
  const runs = traces.map((trace, at) => ({
    title: `Run ${at}`,
    ...run,
    view: { ...defaultView, range: trace.extent.whole, ...run.view },
  }));
  return figure.run(inputs, { runs, width: 1200, height: null, theme: 'light', ...options });
}

/** Throws unless it is well-formed XML. */
function elementsOf(svg) {
  const elements = [];
  const parser = new SaxesParser({ xmlns: true });
  parser.on('opentag', ({ name, attributes }) => {
    const values = Object.values(attributes).map(({ name, value }) => [name, value]);
    elements.push({ ...Object.fromEntries(values), name, text: '' });
  });
  parser.on('text', (text) => {
    if (text.trim()) elements.at(-1).text += text;
  });
  parser.write(svg).close();
  return elements;
}

const textsOf = (svg) => elementsOf(svg).flatMap(({ name, text }) => (name === 'text' ? [text] : []));

const pair = makeTrace(
  [
    (r) => {
      r.call('compute', 0, 60);
      r.send(60, 62, 1);
    },
    (r) => r.receive(10, 100, 0),
  ],
  { ticksPerSecond: 1000 },
);

test.each([
  [1200, 500, 'light'],
  [300, 300, 'dark'],
])('has the size %i × %i, with the axis, the rows and the legend as text inside it', (width, height, theme) => {
  const svg = draw([pair], { width, height, theme });
  expect(svg.startsWith(FIGURE_START)).toBe(true);
  expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  const elements = elementsOf(svg);
  expect(elements[0]).toMatchObject({ width: `${width}`, height: `${height}` });
  expect(textsOf(svg)).toEqual(
    expect.arrayContaining(['Run 0', 'Rank 1', '0 ms', 'Time', 'compute', 'Waiting', 'Critical path']),
  );
  const legendTop = Number(/ (\d+)\)/.exec(elements.findLast(({ transform }) => transform).transform)[1]);
  expect(legendTop + Number(elements.findLast(({ name }) => name === 'text').y)).toBeLessThan(height);
});

test('stacks runs on one axis', () => {
  const svg = draw([pair, pair], { height: 600 });
  const [, , above, , below] = elementsOf(svg).filter(({ name }) => name === 'svg');
  expect([below.x, below.width]).toEqual([above.x, above.width]);
  expect(Number(below.y)).toBeGreaterThan(Number(above.y) + Number(above.height));
  expect(textsOf(svg).filter((text) => /^(Run \d|0 ms|Waiting)$/.test(text))).toEqual([
    'Run 0',
    'Run 1',
    '0 ms',
    'Waiting',
  ]);
});

test('a narrow figure keeps its whole title, several times on its axis, and every colour in its legend', () => {
  const names = Array.from({ length: 8 }, (_, at) => `a_rather_long_function_name_${at}`);
  const trace = makeTrace([(r) => names.forEach((name, at) => void r.call(name, 130 * at, 130 * (at + 1)))], {
    ticksPerSecond: 1000,
  });
  const title = 'The time steps of a coupled solver on one rank, before the halo exchange was overlapped';
  const elements = elementsOf(draw([trace], { width: 350, height: 300 }, { title }));
  const texts = elements.filter(({ name }) => name === 'text');
  expect(texts.flatMap((text) => (text['font-weight'] ? text.text : [])).join(' ')).toBe(title);
  expect(texts.filter(({ text }) => /^[\d.]+ s$/.test(text)).length).toBeGreaterThanOrEqual(3);
  const { palette } = drawer(trace);
  const swatches = elements.filter(({ name, rx }) => name === 'rect' && rx === '2').map(({ fill }) => fill);
  expect(swatches.sort()).toEqual(trace.definitions.regions.map(palette.region).sort());
  expect(
    Number(/ (\d+)\)/.exec(elements.findLast(({ transform }) => transform).transform)[1]) + Number(texts.at(-1).y),
  ).toBeLessThan(300);
});

test.each([{}, { width: 500, height: 400 }, { width: 3000, height: 900 }])(
  'shows the rows and the arrows of the screen at the size %o',
  (size) => {
    const chain = Array.from({ length: 100 }, (_, rank) => (r) => {
      for (let at = 0; at < 1000; at += 25) {
        if (rank < 99) r.send(at, at + 1, rank + 1);
        if (rank > 0) r.receive(at + 1, at + 20, rank - 1);
      }
    });
    const view = { rowHeight: 20, topRow: 40 };
    const texts = textsOf(draw([makeTrace(chain)], size, { view, screen: { width: 1400, height: 400 } }));
    expect(texts.filter((text) => text.startsWith('Rank'))).toEqual(
      Array.from({ length: 20 }, (_, at) => `Rank ${40 + at}`),
    );
    expect([texts.includes('Message'), texts.some((text) => text.includes('messages'))]).toEqual([true, false]);
  },
);

test('any name stays text', () => {
  const names = [
    '<img src=x onerror=alert(1)>',
    '=1+1 & "]]>',
    'a\u001b[31m\0\ud800\u202eb',
    `ns::${'T<'.repeat(1000)}`,
  ];
  const trace = makeTrace(names.map((name) => (r) => r.call(name, 0, 100)));
  const svg = draw([trace], {}, { title: '</title><script>', view: { unfolded: [0] } });
  expect(new Set(elementsOf(svg).map(({ name }) => name))).toEqual(
    new Set(['svg', 'title', 'rect', 'g', 'path', 'text']),
  );
  const texts = textsOf(svg);
  expect(texts).toEqual(
    expect.arrayContaining([names[0], names[1], 'a\ufffd[31m\ufffd\ufffd\ufffdb', '</title><script>']),
  );
  expect(Math.max(...texts.map((text) => text.length))).toBeLessThan(200);
});

test('the rectangles have the colours of the scene', async () => {
  const scene = await drawer(pair).draw({ overlays: defaultView.overlays });
  const painted = elementsOf(stripsSvg(scene, 1)).flatMap(({ fill, d = '' }) =>
    [...d.matchAll(/M(\d+) (\d+)h(\d+)v(\d+)/g)].map(([, ...box]) => [fill, ...box.map(Number)]),
  );
  for (const y of [5, 60]) {
    for (let x = 0; x < 500; x += 7) {
      const found = painted.find(
        ([, left, top, width, height]) => x >= left && x < left + width && y >= top && y < top + height,
      );
      expect(channelsOf(found?.[0] ?? palette.background)).toEqual(colourAt(scene, x + 0.5, y));
    }
  }
});

test('dense calls become a sound PNG with the colours of the scene', async () => {
  const trace = makeTrace(
    Array.from({ length: 60 }, (_, rank) => (r) => {
      const random = seededRandom(rank);
      for (let time = 0; time < 5000; time += 10)
        r.call(random() < 0.5 ? 'work' : 'MPI_Test', time, time + 1 + random.below(9));
    }),
  );
  const scene = await drawer(trace).draw({}, { width: 1000, height: 600 });
  const png = Buffer.from(elementsOf(stripsSvg(scene, 1).replace('xlink:', ''))[0].href.split(',')[1], 'base64');
  const chunks = {};
  for (let at = 8, end = 0; at < png.length; at = end + 4) {
    end = at + 8 + png.readUInt32BE(at);
    expect(png.readUInt32BE(end)).toBe(crc32(png.subarray(at + 4, end)));
    chunks[png.toString('latin1', at + 4, at + 8)] = png.subarray(at + 8, end);
  }
  const lines = inflateSync(chunks.IDAT);
  const stride = 1 + 3 * chunks.IHDR.readUInt32BE(0);
  expect(lines.length).toBe(stride * chunks.IHDR.readUInt32BE(4));
  for (let x = 0; x < 500; x += 7) {
    const stored = lines.subarray(10 * stride + 1 + 3 * x);
    for (const [channel, value] of colourAt(scene, x + 0.5, 10).entries())
      expect(Math.abs(stored[channel] - value)).toBeLessThanOrEqual(2);
  }
});

describe.skipIf(sharedIsMissing)('256 ranks', () => {
  test('take under 2 MB at any zoom, and show their wave', { timeout: 60_000 }, async () => {
    const { trace } = await makeOtf2('--ranks 256 --iterations 40 --delay 100:5:8000000');
    const { from, to } = trace.extent.main;
    for (const [share, height] of [
      [1, null],
      [0.2, 3000],
    ]) {
      const svg = draw([trace], { height }, { view: { range: { from, to: from + (to - from) * share } } });
      expect(Buffer.byteLength(svg)).toBeLessThan(2e6);
      expect(svg).toContain('Wave from rank 100');
    }
  });
});

test('a second run can be coloured against the first, with or without it', () => {
  const [a, b] = [100, 400].map((length) => makeTrace([(r) => r.call('solve', 0, length)]));
  const runs = [{}, { difference: { names: [] } }].map((run) => ({
    ...run,
    view: { ...defaultView, range: b.extent.whole },
  }));
  for (const omitsFirst of [false, true]) {
    const elements = elementsOf(draw([a, b], { runs, omitsFirst }));
    const count = (colour) => elements.filter(({ fill }) => fill === colour).length;
    // Each is once in the legend, and once more where a row has it.
    expect([palette.longer, palette.neutral, palette.shorter].map(count)).toEqual([2, 1, 1]);
    expect(count(palette.group('Computation'))).toBe(omitsFirst ? 0 : 2);
  }
});
