import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

const names = ['MPI_Comm_rank', 'omp_set_lock', ...Array.from({ length: 12 }, (_, index) => `f${index}`)];

export const overlap = (a, b) => Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));

/** Nested and recursive calls, as the steps that make them, and as the calls and the slices that they should give. */
function randomThread(random, place, count) {
  const [steps, calls, slices, open] = [[], [], [], []];
  let time = random.below(50);
  for (let step = 0; step < count || open.length > 0; step++) {
    const before = time;
    time += random.below(4) === 0 ? 0 : random.below(random.below(50) === 0 ? 300 : 6);
    if (open.length > 0) slices.push({ ...open.at(-1), from: before, to: time });
    if (step < count && (open.length === 0 || (open.length < 4 && random() < 0.5))) {
      const name = names[random.below(open.length < 3 ? 3 : names.length)];
      open.push({ ...place, name, stack: [...open.map((call) => call.name), name], from: time });
      steps.push({ time, name });
    } else {
      calls.push({ ...open.pop(), to: time });
      steps.push({ time });
    }
  }
  return { steps, calls, slices };
}

/** Three ranks, one with two threads, and several pages of steps. A tick is a second. */
export function randomRun(seed) {
  const random = seededRandom(seed);
  const threads = [0, 1, 1, 2].map((rank, location) =>
    randomThread(random, { rank, location }, rank === 0 ? 14_000 : 3000),
  );
  const programs = threads.map(({ steps }) => ({ builder, regionOf }) => {
    for (const { time, name } of steps) name ? builder.at(time).enter(regionOf(name)) : builder.at(time).leave();
  });
  const trace = makeTrace([programs[0], programs.slice(1, 3), programs[3]]);
  return {
    trace,

    calls: threads.flatMap((thread) => thread.calls),
    slices: threads.flatMap((thread) => thread.slices),
    regionOf: (name) => trace.definitions.regions.findIndex((region) => region.name === name),
  };
}

/** Ranges of very different lengths, some beyond the run, with and without a rank filter. */
export function randomScopes(seed, trace, count = 8) {
  const random = seededRandom(seed);
  const { to } = trace.extent.whole;
  return Array.from({ length: count }, (_, index) => {
    const from = random.below(index % 2 ? to : to / 5) - 20;
    const ranks = index % 3 === 0 ? null : [...trace.definitions.processes.keys()].filter(() => random() < 0.7);
    const range = { from, to: from + 1 + random.below(to / 8 ** (index % 4)) };
    return {
      scope: { range, ranks },
      shows: (rank) => !ranks || ranks.includes(rank),
      holds: (time) => time >= range.from && time < range.to,
    };
  });
}
