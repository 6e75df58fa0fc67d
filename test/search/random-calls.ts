import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

const NAMES = ['main', 'solve', 'solve_inner', 'rare', 'task'];

/**
 * Random walks of several pages, with recursion, calls of no length, calls that span pages, resumed tasks and calls
 * that never end. `calls` lists each part of each call: `{ location, name, depth, start, end, resumed, own }`, where
 * `own` holds the stretches in which it is the innermost.
 */
export function randomCalls(seed, { ranks = 3, steps = 14_000 } = {}) {
  const calls = [];
  const program = (location) => (r) => {
    const random = seededRandom(seed * 100 + location);
    const [open, done] = [[], []];
    let [now, since, taskDepth, suspended] = [random.below(50), 0, null, []];
    const credit = () => {
      open.at(-1)?.own.push([since, now]);
      since = now;
    };
    const push = (name, resumed) => {
      credit();
      open.push({ location, name, depth: open.length + 1, start: now, resumed, own: [] });
    };
    const pop = () => {
      credit();
      done.push({ ...open.pop(), end: now });
      return done.at(-1).name;
    };
    let floor = 0;
    for (let step = 0; step < steps; step++) {
      now += random() < 0.001 ? 500 : random.below(4);
      r.builder.at(now);
      if (random() < 0.001) floor = random.below(3);
      if (random() < 0.003 && taskDepth === null) {
        r.builder.switchTask('task');
        taskDepth = open.length;
        for (const name of suspended) push(name, true);
      } else if (random() < 0.05 && taskDepth !== null) {
        r.builder.switchTask(null);
        for (suspended = []; open.length > taskDepth; ) suspended.unshift(pop());
        taskDepth = null;
      } else if (open.length <= (taskDepth ?? floor) || (open.length < 4 && random() < 0.5)) {
        const name =
          random() < 0.0004 ? 'rare' : taskDepth === null ? NAMES[open.length === 0 ? 0 : 1 + random.below(2)] : 'task';
        r.builder.enter(r.regionOf(name));
        push(name, false);
      } else {
        r.builder.leave();
        pop();
      }
    }
    while (open.length > 0) pop();
    calls[location] = done;
  };
  const trace = makeTrace(Array.from({ length: ranks }, (_, location) => program(location)));
  return { trace, calls: calls.flat() };
}
