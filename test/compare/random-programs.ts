import { analysisOf, simulate } from '../simulation/simulated';
import { seededRandom } from '../support/random';

/** Two to four functions in a loop, each followed by an exchange, a reduction or nothing. Some ranks have more to do. */
export function randomProgram(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const ranks = 4 + below(9);
  const steps = Array.from({ length: 2 + below(3) }, (_, at) => {
    const [least, spread] = [0.002 + 0.008 * random(), [0, 0, 0.1][below(3)]];
    return {
      name: `step${at}`,
      seconds: Array.from({ length: ranks }, () => least * (1 + spread * random())),
      after: ['chain', 'ring', 'allreduce', 'none'][below(at === 0 ? 3 : 4)],
    };
  });
  return { ranks, iterations: 30 + below(30), steps, bytes: 4096, delays: [] };
}

/** Each change has `apply(program)`, and `isNamedBy(cause)`. No two touch one function. */
export function randomChanges(seed, { ranks, iterations, steps }) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const scale = (step, factor, isChosen) => (program) => ({
    ...program,
    steps: program.steps.map((own) =>
      own.name === step.name
        ? { ...own, seconds: own.seconds.map((s, rank) => (isChosen(rank) ? s * factor : s)) }
        : own,
    ),
  });
  const isSteady = (step) => (cause) => cause.region === step.name && cause.kind !== 'delay';
  const [rank, delayedRank, delayed] = [below(ranks), below(ranks), steps[below(steps.length)].name];
  const delay = {
    rank: delayedRank,
    iteration: 2 + below(iterations - 4),
    name: delayed,
    seconds: 0.03 + 0.05 * random(),
  };
  const all = [
    {
      what: 'all ranks',
      apply: scale(steps[0], [0.7, 1.05, 1.3][below(3)], () => true),
      isNamedBy: (cause) => isSteady(steps[0])(cause) && cause.ranks === null,
    },
    {
      what: `rank ${rank}`,
      apply: scale(steps[1], 1.4 + random(), (own) => own === rank),
      isNamedBy: (cause) => isSteady(steps[1])(cause) && `${cause.ranks}` === `${rank}`,
    },
    {
      what: `delay of rank ${delay.rank} in ${delayed}`,
      apply: (program) => ({ ...program, delays: [delay] }),
      isNamedBy: ({ kind, region, ranks }) => kind === 'delay' && region === delayed && `${ranks}` === `${delay.rank}`,
    },
    {
      what: 'messages',
      apply: (program) => ({ ...program, bytes: 5e6 }),
      isNamedBy: ({ kind }) => kind === 'communication',
    },
    {
      what: 'iterations',
      apply: (program) => ({ ...program, iterations: iterations + 5 }),
      isNamedBy: ({ kind }) => kind === 'iterations',
    },
  ];
  return Array.from({ length: 1 + below(3) }, () => all.splice(below(all.length), 1)[0]);
}

export function simulateProgram({ ranks, iterations, steps, bytes, delays }, settings = {}) {
  const skeleton = (mpi) =>
    mpi.iterate((iteration) => {
      for (const { name, seconds, after } of steps) {
        const delay = delays.find((own) => own.rank === mpi.rank && own.iteration === iteration && own.name === name);
        mpi.compute(seconds[mpi.rank] + (delay?.seconds ?? 0), name);
        if (after === 'allreduce') mpi.allreduce(bytes / 8);
        if (after !== 'chain' && after !== 'ring') continue;
        const neighbours = [mpi.rank - 1, mpi.rank + 1].map((peer) =>
          after === 'ring' ? (peer + ranks) % ranks : peer,
        );
        const peers = neighbours.filter((peer) => peer >= 0 && peer < ranks);
        mpi.waitall([...peers.map((peer) => mpi.irecv(peer)), ...peers.map((peer) => mpi.isend(peer, bytes))]);
      }
    });
  return simulate(skeleton, { ranks, iterations, ...settings });
}

export const traceOf = (simulation) => analysisOf(simulation.toTrace()).trace.withClock(null);
