import { RecordKind } from '../../src/shared/trace/tables';
import { makeTrace } from '../support/made-trace';

// OpenMP programs with one fault each, drawn at random. The simulator has no threads, so they are timed here.
// A program is a list of phases, and times are microseconds.

const TEAM = 1;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const record = (r, time, kind, ...columns) => r.builder.at(time).record(RecordKind[kind], ...columns);

/** A parallel region. `body` gives for each thread its calls, as functions, and when it reaches the barrier. */
const region = (name, body) => (start, threads) => {
  const parts = body(start, threads);
  const end = Math.max(...parts.map(({ until }) => until)) + 1;
  const write = (r, thread) => {
    const { arrival = parts[thread].until, before = () => {}, inBarrier = () => {} } = parts[thread];
    if (thread === 0) record(r, start, 'fork');
    record(r, start, 'teamBegin', TEAM);
    r.call(`!$omp parallel @${name}`, start, end, () => [
      before(r),
      r.call(`!$omp implicit barrier @${name}`, arrival, end, () => inBarrier(r)),
    ]);
    record(r, end, 'teamEnd', TEAM);
    if (thread === 0) record(r, end, 'join');
  };
  return { end, write };
};

const loop = (name, times) =>
  region(name, (start) =>
    times.map((time) => ({ until: start + time, before: (r) => r.call(name, start, start + time) })),
  );

const serial = (name, time) => (start) => ({
  end: start + time,
  write: (r, thread) => thread === 0 && r.call(name, start, start + time),
});

/** Each thread computes, and then holds the lock in the order of its arrival. */
const locked = (times, hold, firstTurn) =>
  region('tally', (start) => {
    const parts = [];
    let free = start;
    for (const [turn, thread] of range(times.length)
      .sort((a, b) => times[a] - times[b])
      .entries()) {
      const arrival = start + times[thread];
      const [from, until] = [Math.max(free, arrival) + 1, Math.max(free, arrival) + 1 + hold];
      const lock = (r, time, kind) => record(r, time, kind, 0, -1, 1, firstTurn + turn);
      const before = (r) => {
        r.call('trace', start, arrival);
        r.call('omp_set_lock', arrival, from, () => lock(r, from, 'lockAcquire'));
        r.call('tally', from, until);
        r.call('omp_unset_lock', until, until + 1, () => lock(r, until, 'lockRelease'));
      };
      parts[thread] = { until: until + 1, before };
      free = until;
    }
    return parts;
  });

/** Thread 0 creates the tasks, and each goes to the thread that is free first. */
const tasks = (times, firstTask) =>
  region('tiles', (start, threads) => {
    const ready = start + times.length;
    const parts = range(threads).map(() => ({ until: ready, runs: [] }));
    for (const [task, time] of times.entries()) {
      const part = parts.reduce((first, other) => (other.until < first.until ? other : first));
      part.runs.push([firstTask + task, part.until + 1, part.until + 1 + time]);
      part.until += time + 1;
    }
    const create = (r, task) =>
      r.call('!$omp create task', start + task, start + task + 1, () =>
        record(r, start + task + 1, 'taskCreate', TEAM, 0, firstTask + task),
      );
    const run = (r, [task, from, to]) => {
      record(r, from, 'taskSwitch', TEAM, 0, task);
      r.call('!$omp task', from, to);
      record(r, to, 'taskComplete', TEAM, 0, task);
      record(r, to, 'taskSwitch', TEAM, 0, 0);
    };
    return parts.map(({ until, runs }, thread) => ({
      until,
      arrival: thread === 0 ? ready : start,
      before: (r) => thread === 0 && times.map((_, task) => create(r, task)),
      inBarrier: (r) => runs.map((own) => run(r, own)),
    }));
  });

function traceOf(threads, phases) {
  let now = 0;
  const timed = phases.map((phase) => {
    const { end, write } = phase(now, threads);
    now = end;
    return write;
  });
  const programs = range(threads).map((thread) => (r) => timed.map((write) => write(r, thread)));
  return { trace: makeTrace([programs], { ticksPerSecond: 1e6 }), seconds: now / 1e6 };
}

/** `faulty` gives the phases of one step that hold the fault. An even loop follows them. */
const program = (right, faulty) => (draw) => {
  const [threads, steps, even, size] = [
    draw.whole(3, 8),
    draw.steps(10, 20),
    draw.whole(3000, 8000),
    draw.between(0.5, 1.5),
  ];
  const jittered = (times) => times.map((time) => Math.round(time * draw.between(0.98, 1.02)));
  const all = (time) => jittered(new Array(threads).fill(time));
  const run = (isFixed) =>
    traceOf(
      threads,
      range(steps).flatMap((step) => [
        ...faulty({ isFixed, step, threads, time: Math.round(size * even), all, jittered }),
        loop('update', all(even)),
      ]),
    );
  return { run, right };
};

export const threadFaults = {
  healthyThreads: program({ kind: 'healthy' }, ({ time, all }) => [loop('forces', all(time))]),
  serialInThread: program({ kind: 'serialCode', region: 'sort' }, ({ isFixed, time, threads, all }) => [
    isFixed ? loop('sort', all(time / threads)) : serial('sort', time),
  ]),
  threadImbalance: program({ kind: 'imbalance', region: 'triangle' }, ({ isFixed, time, threads, all, jittered }) => [
    loop(
      'triangle',
      isFixed ? all(time) : jittered(range(threads).map((thread) => (time * (2 * thread + 1)) / threads)),
    ),
  ]),
  lockContention: program({ kind: 'contention', region: 'tally' }, ({ isFixed, step, time, threads, all }) => {
    const hold = Math.round(time / threads);
    return [isFixed ? loop('tally', all(time + hold)) : locked(all(time), hold, step * threads)];
  }),
  coarseOpenMpTasks: program({ kind: 'tasks' }, ({ isFixed, step, time, threads, jittered }) => {
    const parts = isFixed ? 10 : 1;
    return [tasks(jittered(new Array(parts * (threads + 1)).fill(time / parts)), 1 + 100 * step)];
  }),
};
