import { expect, test } from 'vitest';
import { extentOf } from '../../src/shared/index/manifest';
import { emptyDefinitions } from '../../src/shared/trace/definitions';
import { formatDocument, parseDocument } from '../../src/shared/user-data/documents';
import { addForeignView, restoreView, savedViewSchema, saveView } from '../../src/shared/user-data/saved-view';
import { defaultView } from '../../src/shared/view/view';

const whole = { from: -5e6, to: 3.6e12 };
const four = Array(4).fill({});
const trace = {
  definitions: { ...emptyDefinitions('test', 2.4e9), processes: four, locations: four },
  extent: { ...extentOf([]), whole },
};
const throughFile = (view) =>
  parseDocument('view', new TextEncoder().encode(formatDocument('view', { view })), 'a').view;

test('every part of a view is saved', () => {
  expect(Object.keys(savedViewSchema.shape)).toEqual(expect.arrayContaining(Object.keys(saveView(defaultView, trace))));
});

test('a view comes back from its file, to a fraction of a tick', () => {
  const view = {
    ...defaultView,
    range: { from: 3.5e12 + 0.25, to: 3.5e12 + 2 },
    ranks: [1, 3],
    colours: { '[\n1, 2]': '#123456' },
  };
  const { range, ...rest } = restoreView(throughFile(saveView(view, trace)), defaultView, trace);
  expect({ ...rest, range: view.range }).toEqual(view);
  expect(range.from).toBeCloseTo(view.range.from, 2);
  expect(range.to).toBeCloseTo(view.range.to, 2);
});

test('on a run with a longer start-up, a view shows the same part of the work', () => {
  const startingAt = (from) => ({ ...trace, extent: { whole, main: { from, to: whole.to } } });
  const saved = throughFile(saveView({ ...defaultView, range: { from: 3e9, to: 4e9 } }, startingAt(1e9)));
  const { range } = restoreView(saved, defaultView, startingAt(6e9));
  expect([Math.round(range.from), Math.round(range.to)]).toEqual([8e9, 9e9]);
});

test('what a smaller trace does not have is dropped', () => {
  const saved = throughFile({
    seconds: { from: 9000, to: 9001 },
    ranks: [7, 8],
    pinned: [2, 2, 9],
    unfolded: [4],
    topRow: 30,
    colourBy: { by: 'counter', counter: 0 },
    messageFilter: { communicator: 3, tag: 1 },
  });
  expect(restoreView(saved, defaultView, trace)).toEqual({ ...defaultView, pinned: [2], messageFilter: { tag: 1 } });
});

test.each([
  ['{"traceEvents":[]}', /not an idlewave view/],
  ['{"format":"idlewave view","version":1,"view":{"colours":{"f":"url(x)"}}}', /view\.colours\.f/],
  ['{"format":"idlewave view","version":9}', /newer/],
])('%s is refused with its cause', (text, cause) => {
  expect(() => parseDocument('view', new TextEncoder().encode(text), 'a')).toThrow(cause);
});

test('another trace’s view adds what it sets, and takes nothing away', () => {
  const own = { ...defaultView, ranks: [1, 2], pinned: [3], search: 'MPI_Wait', messageFilter: { tag: 7 } };
  const theirs = { ...defaultView, pinned: [0], ranks: [900], colourBy: { by: 'waiting' } };
  expect(addForeignView(saveView(theirs, trace), own, trace)).toMatchObject({
    ranks: [1, 2],
    pinned: [3, 0],
    search: 'MPI_Wait',
    messageFilter: { tag: 7 },
    colourBy: { by: 'waiting' },
  });
});
