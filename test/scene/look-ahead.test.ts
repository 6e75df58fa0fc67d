import { expect, test, vi } from 'vitest';
import { LookAhead } from '../../src/renderer/store/worker/look-ahead';
import { defaultView } from '../../src/shared/view/view';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';
import { drawer } from './draw';

const { trace } = randomProgram(1, { ranks: 70, steps: 2500 });
const { whole } = trace.extent;
const { overlays } = defaultView;

/** `load` fetches all that a look-ahead asks for, as the window does while the view rests. */
function setUp() {
  const { plan, source } = drawer(trace);
  const ahead = new LookAhead({ missingFor: ({ view }) => plan(view).missing });
  const load = () => source.paint(() => ({ missing: ahead.missing({ view: { overlays } }), paint() {} }));
  return { ahead, load, source, planOf: (range) => plan({ range, overlays }) };
}

test('after a view has rested, a pan of up to half its width needs no tile, arrow or path from the engine', () => {
  const random = seededRandom(1);
  const { ahead, load, source, planOf } = setUp();
  for (let round = 0; round < 8; round++) {
    const span = (whole.to - whole.from) / (3 + 40 * random());
    const from = whole.from + span / 2 + random() * (whole.to - whole.from - 2 * span);
    const range = { from, to: from + span };
    source.paint(() => planOf(range));
    ahead.moveTo(range, whole);
    load();
    for (const by of [-0.5, -0.3, 0.1, 0.5])
      expect(planOf({ from: from + by * span, to: from + (1 + by) * span }).missing).toEqual([]);
  }
});

test('the fill holds what any zoom to half of the run reads, and then says so', async () => {
  const { ahead, load, planOf } = setUp();
  const onFilled = vi.fn();
  ahead.fill(whole).then(onFilled);
  expect(ahead.missing({ view: { overlays } })).not.toEqual([]);
  await Promise.resolve();
  expect(onFilled).not.toHaveBeenCalled();
  load();
  await Promise.resolve();
  expect(onFilled).toHaveBeenCalled();
  const length = whole.to - whole.from;
  for (const share of [1, 0.5])
    for (const start of [0, 0.13, 0.5, 0.77, 1]) {
      const from = whole.from + start * (1 - share) * length;
      expect(planOf({ from, to: from + share * length }).missing).toEqual([]);
    }
});
