// Programs with one fault each, drawn at random. Each gives `skeleton(isFixed)`, and what a right finding says.
// Times are seconds.

const KERNELS = ['flux', 'source', 'smooth', 'limit', 'project'];
const range = (count) => Array.from({ length: count }, (_, index) => index);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function halo(mpi, { periodic = true, bytes = 4096 } = {}) {
  const partners = [mpi.rank - 1, mpi.rank + 1].filter((rank) => periodic || (rank >= 0 && rank < mpi.size));
  const around = (rank) => (rank + mpi.size) % mpi.size;
  mpi.region('exchange', () =>
    mpi.waitall([
      ...partners.map((rank) => mpi.irecv(around(rank))),
      ...partners.map((rank) => mpi.isend(around(rank), bytes)),
    ]),
  );
}

/** How an iteration may end. After each of these, all ranks are in step. */
const globalEndings = [
  (mpi) => mpi.allreduce(8),
  (mpi) => mpi.alltoall(512),
  (mpi) => [halo(mpi), mpi.allreduce(8)],
  (mpi) => [mpi.reduce(64), mpi.bcast(64)],
  (mpi) => mpi.wait(mpi.iallreduce(8)),
];
const looseEndings = [
  (mpi) => halo(mpi),
  (mpi, step) => [halo(mpi, { periodic: false }), step % 5 === 4 && mpi.allreduce(8)],
  (mpi) => mpi.sendrecv((mpi.rank + 1) % mpi.size, 256, (mpi.rank + mpi.size - 1) % mpi.size),
];

/** A balanced program of a few kernels with some jitter, into which a fault is put. */
function plain(draw) {
  const ranks = draw.ranks(4, 20);
  const steps = draw.steps(24, 60);
  const kernels = KERNELS.slice(0, draw.whole(2, 5)).map((name) => ({ name, seconds: draw.between(2e-3, 8e-3) }));
  const step = kernels.reduce((sum, { seconds }) => sum + seconds, 0);
  const jitter = draw.between(0.005, 0.025);
  const spend = (mpi, seconds, name) => mpi.compute(seconds * (1 + jitter * (2 * mpi.random() - 1)), name);
  return {
    ranks,
    steps,
    kernels,
    step,
    spend,
    victim: draw.one(kernels),
    /** `extraOf` gives the seconds that are added to a kernel. */
    work(mpi, extraOf = (_kernel) => 0) {
      for (const kernel of kernels) spend(mpi, kernel.seconds + extraOf(kernel), kernel.name);
    },
    loop(mpi, body) {
      mpi.region('main', () => [mpi.bcast(64), range(steps).map(body), mpi.reduce(8)]);
    },
  };
}

const someRanks = (draw, ranks) =>
  range(ranks)
    .map((rank) => [draw.between(0, 1), rank])
    .sort(([a], [b]) => a - b)
    .slice(0, draw.whole(1, Math.floor(ranks / 2)))
    .map(([, rank]) => rank)
    .sort((a, b) => a - b);

/** Which worker does which task if each takes the next when it is free. `cost` is the master's time for a result. */
function schedule(tasks, workers, cost) {
  const turns = [];
  const busy = range(workers).map((worker) => ({ worker, until: tasks[worker] }));
  for (let next = workers, now = 0; busy.length > 0; next++) {
    const { worker, until } = busy.sort((a, b) => a.until - b.until).shift();
    now = Math.max(now, until) + cost;
    turns.push({ worker, task: tasks[next] });
    if (next < tasks.length) busy.push({ worker, until: now + tasks[next] });
  }
  return turns;
}

function farm(ranks, tasks, { ofMaster = 0, ofWorker = 0 }) {
  const turns = schedule(tasks, ranks - 1, ofMaster);
  return (mpi) => {
    const run = (seconds) => [
      mpi.compute(seconds, 'solve_task'),
      ofWorker && mpi.compute(ofWorker, 'digest'),
      mpi.send(0, 256),
    ];
    if (mpi.rank === 0) {
      for (const worker of range(ranks - 1)) mpi.send(worker + 1, 8);
      for (const { worker } of turns)
        [mpi.recv(worker + 1), ofMaster && mpi.compute(ofMaster, 'digest'), mpi.send(worker + 1, 8)].at(0);
    } else {
      const own = turns.filter(({ worker }) => worker === mpi.rank - 1).map(({ task }) => task);
      for (const seconds of [tasks[mpi.rank - 1], ...own]) [mpi.recv(0), seconds && run(seconds)].at(0);
    }
    mpi.barrier();
  };
}

export const mpiFaults = {
  healthy(draw) {
    const { ranks, work, loop } = plain(draw);
    const end = draw.one([...globalEndings, ...looseEndings]);
    return {
      ranks,
      skeleton: () => (mpi) => loop(mpi, (step) => [work(mpi), end(mpi, step)]),
      right: { kind: 'healthy' },
    };
  },

  serialOutput(draw) {
    const { ranks, work, loop, spend, step } = plain(draw);
    const [root, every] = [draw.one([0, 0, ranks - 1]), draw.one([1, 2, 6])];
    const seconds = step * every * draw.between(0.3, 1.5);
    const end = draw.one([...globalEndings, ...looseEndings]);
    const collect = draw.one([
      (mpi) => mpi.gather(1024, root),
      (mpi) =>
        mpi.rank === root ? range(ranks).map((rank) => rank !== root && mpi.recv(rank, 1)) : mpi.send(root, 1024, 1),
      () => {},
    ]);
    const output = (mpi, isFixed) => [
      collect(mpi),
      (isFixed || mpi.rank === root) && spend(mpi, seconds / (isFixed ? ranks : 1), 'encode'),
    ];
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => [
          work(mpi),
          end(mpi, at),
          at % every === every - 1 && mpi.region('output', () => output(mpi, isFixed)),
        ]),
      right: { kind: 'serialWork', region: 'encode', ranks: [root] },
    };
  },

  serialSetUp(draw) {
    const { ranks, work, loop, spend, step, steps } = plain(draw);
    const seconds = step * steps * draw.between(0.25, 1);
    const end = draw.one([...globalEndings, ...looseEndings]);
    const share = draw.one([
      (mpi) => mpi.scatter(1e5),
      (mpi) => (mpi.rank ? mpi.recv(0) : range(ranks - 1).map((rank) => mpi.send(rank + 1, 1e5))),
    ]);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) => {
        if (isFixed || mpi.rank === 0) spend(mpi, seconds / (isFixed ? ranks : 1), 'partition');
        share(mpi);
        loop(mpi, (at) => [work(mpi), end(mpi, at)]);
      },
      right: { kind: 'serialWork', region: 'partition', ranks: [0] },
    };
  },

  imbalance(draw) {
    const { ranks, work, loop, step, victim } = plain(draw);
    const slow = someRanks(draw, ranks);
    const most = step * draw.between(0.4, 1.2);
    const extras = range(ranks).map((rank) => (slow.includes(rank) ? most * draw.between(0.8, 1) : 0));
    const end = draw.one([...globalEndings, ...looseEndings]);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => [
          work(mpi, (kernel) => (kernel !== victim ? 0 : isFixed ? mean(extras) : extras[mpi.rank])),
          end(mpi, at),
        ]),
      right: { kind: 'imbalance', region: victim.name, ranks: slow },
    };
  },

  movingLoad(draw) {
    const { ranks, work, loop, step, steps, victim } = plain(draw);
    const [height, width] = [step * draw.between(0.5, 1.2), draw.between(0.3, ranks / 8)];
    const speed = draw.one([1, 1 / 3, ranks / steps, -ranks / steps]);
    const extrasAt = (at) =>
      range(ranks).map((rank) => {
        const away = Math.abs(rank - Math.floor((((at * speed) % ranks) + ranks) % ranks));
        return height * Math.exp(-((Math.min(away, ranks - away) / width) ** 2));
      });
    const end = draw.one(globalEndings);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => [
          work(mpi, (kernel) => (kernel !== victim ? 0 : isFixed ? mean(extrasAt(at)) : extrasAt(at)[mpi.rank])),
          end(mpi, at),
        ]),
      right: { kind: 'movingLoad', region: victim.name },
    };
  },

  varyingLoad(draw) {
    const { ranks, work, loop, step, steps, victim } = plain(draw);
    const most = step * draw.between(1.5, 3);
    const extras = range(steps).map(() => range(ranks).map(() => draw.between(0, most)));
    const end = draw.one(globalEndings);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => [
          work(mpi, (kernel) => (kernel !== victim ? 0 : isFixed ? mean(extras[at]) : extras[at][mpi.rank])),
          end(mpi, at),
        ]),
      right: { kind: 'imbalance', region: victim.name },
    };
  },

  slowNode(draw) {
    const { ranks, work, loop } = plain(draw);
    const count = draw.whole(1, Math.floor(ranks / 2));
    const slow = range(count).map((index, _, all) => index + ((ranks * 7) % (ranks - all.length + 1)));
    const surplus = draw.between(0.2, 1);
    const end = draw.one([...globalEndings, ...looseEndings]);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => [
          work(mpi, ({ seconds }) => (!isFixed && slow.includes(mpi.rank) ? surplus * seconds : 0)),
          end(mpi, at),
        ]),
      right: { kind: 'slowNode', ranks: slow },
    };
  },

  groupSizes(draw) {
    const { loop, spend, step } = plain(draw);
    const [right, others] = [draw.ranks(6, 12), draw.ranks(2, 4)];
    const wrong = draw.whole(2, Math.floor(right * 0.7));
    return {
      ranks: right + others,
      skeleton: (isFixed) => (mpi) => {
        const fluid = isFixed ? right : wrong;
        const model = mpi.split((rank) => Number(rank >= fluid));
        const [name, load] = mpi.rank < fluid ? ['fluid', right] : ['solid', others];
        loop(mpi, () => {
          spend(mpi, (step * load) / model.size, name);
          model.allreduce(8);
          if (model.rank === 0) mpi.sendrecv(fluid - mpi.rank, 2048, fluid - mpi.rank);
          model.bcast(2048);
        });
      },
      right: { kind: 'groupSizes', region: 'fluid', ranks: range(wrong) },
    };
  },

  busyMaster(draw) {
    const ranks = draw.ranks(5, 16);
    const tasks = range(ranks * draw.steps(20, 40)).map(() => draw.between(6e-3, 14e-3));
    const cost = (10e-3 / (ranks - 2)) * draw.between(1.5, 3);
    return {
      ranks,
      skeleton: (isFixed) => farm(ranks, tasks, isFixed ? { ofWorker: cost } : { ofMaster: cost }),
      right: { kind: 'busyMaster', region: 'digest', ranks: [0] },
    };
  },

  coarseTasks(draw) {
    const ranks = draw.ranks(6, 16);
    const [each, large] = [draw.steps(20, 40), draw.whole(1, 2)];
    const small = (count) => range(count).map(() => draw.between(8e-3, 12e-3));
    const [first, last] = [
      small(each * ranks),
      range(large).map(() => small(Math.round(each * draw.between(0.6, 1.5)))),
    ];
    return {
      ranks,
      skeleton: (isFixed) =>
        farm(ranks, [...first, ...(isFixed ? last.flat() : last.map((parts) => mean(parts) * parts.length))], {}),
      right: { kind: 'tasks', region: 'solve_task' },
    };
  },

  exchangeOrder(draw) {
    const { ranks, work, loop, spend, step } = plain(draw);
    // One hop takes this long, on a slow link or for the packing between the two calls.
    const hop = (step * draw.between(0.4, 1)) / ranks;
    const [receivesFirst, packs] = draw.one([
      [false, true],
      [false, false],
      [true, false],
    ]);
    const exchange = (mpi, isFixed) => {
      const [hasLeft, hasRight] = [mpi.rank > 0, mpi.rank + 1 < ranks];
      const pack = () => packs && spend(mpi, hop, 'pack');
      if (isFixed) {
        const requests = [hasLeft && mpi.irecv(mpi.rank - 1), hasRight && mpi.isend(mpi.rank + 1, 1e5)];
        return [pack(), mpi.waitall(requests.filter((request) => request !== false))];
      }
      const calls = [() => hasRight && mpi.send(mpi.rank + 1, 1e5), pack, () => hasLeft && mpi.recv(mpi.rank - 1)];
      for (const call of receivesFirst ? calls.reverse() : calls) call();
    };
    return {
      ranks,
      settings: packs ? {} : { bandwidth: `${1e5 / hop / 1e6}MB/s` },
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, () => [work(mpi), mpi.region('exchange', () => exchange(mpi, isFixed)), mpi.allreduce(8)]),
      right: { kind: 'exchangeOrder' },
    };
  },

  lateReceiver(draw) {
    const { ranks, loop, spend, step } = plain(draw);
    const seconds = step * draw.between(0.5, 1);
    const pair = (mpi, isFixed) => {
      if (mpi.rank % 2 === 1) return [spend(mpi, seconds, 'prepare'), mpi.recv(mpi.rank - 1)];
      const request = isFixed ? mpi.isend(mpi.rank + 1, 1e5) : mpi.send(mpi.rank + 1, 1e5);
      return [spend(mpi, seconds, 'prepare'), isFixed && mpi.wait(request)];
    };
    return {
      ranks: 2 * Math.ceil(ranks / 2),
      skeleton: (isFixed) => (mpi) => loop(mpi, () => [spend(mpi, step, 'flux'), pair(mpi, isFixed), mpi.allreduce(8)]),
      right: { kind: 'lateReceiver|exchangeOrder', region: 'MPI_Send' },
    };
  },

  wrongOrder(draw) {
    const { loop, spend, step } = plain(draw);
    const ranks = draw.ranks(6, 16);
    // Lower ranks finish later, and rank 0 asks for them first.
    const senders = range(ranks - 1).map((index) => index + 1);
    const handling = (step * draw.between(0.5, 0.9)) / ranks;
    const collect = (mpi, isFixed) =>
      (isFixed ? [...senders].reverse() : senders).map((rank) => [mpi.recv(rank), spend(mpi, handling, 'merge')]);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, () => {
          if (mpi.rank === 0) collect(mpi, isFixed);
          else [spend(mpi, step * (1.2 - mpi.rank / ranks), 'flux'), mpi.send(0, 512)].at(0);
          mpi.bcast(8);
        }),
      right: { kind: 'wrongOrder', ranks: [0] },
    };
  },

  takingTurns(draw) {
    const { ranks, work, loop, spend, step } = plain(draw);
    const [every, seconds] = [draw.one([1, 4]), (step * draw.between(0.5, 2)) / ranks];
    const own = (mpi) => spend(mpi, seconds * every, 'write_part');
    const inTurn = draw.one([
      (mpi) => range(ranks).map((turn) => [turn === mpi.rank && own(mpi), mpi.barrier()]),
      (mpi) => [
        mpi.rank > 0 && mpi.recv(mpi.rank - 1),
        own(mpi),
        mpi.rank + 1 < ranks && mpi.send(mpi.rank + 1, 4),
        mpi.barrier(),
      ],
    ]);
    const write = (mpi, isFixed) => (isFixed ? [own(mpi), mpi.barrier()] : inTurn(mpi));
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => [work(mpi), mpi.allreduce(8), at % every === 0 && write(mpi, isFixed)]),
      right: { kind: 'serialWork', region: 'write_part' },
    };
  },

  shortPipeline(draw) {
    const { work, loop, spend, step } = plain(draw);
    const [columns, rows, blocks] = [draw.ranks(3, 8), draw.one([1, 1, 3]), draw.whole(1, 4)];
    const seconds = step * draw.between(1, 4);
    return {
      ranks: columns * rows,
      skeleton: (isFixed) => (mpi) => {
        const [column, row, parts] = [
          mpi.rank % columns,
          Math.floor(mpi.rank / columns),
          isFixed ? 4 * blocks : blocks,
        ];
        const block = () => {
          if (column > 0) mpi.recv(mpi.rank - 1);
          if (row > 0) mpi.recv(mpi.rank - columns);
          spend(mpi, seconds / parts, 'sweep_block');
          if (column + 1 < columns) mpi.send(mpi.rank + 1, 1024);
          if (row + 1 < rows) mpi.send(mpi.rank + columns, 1024);
        };
        loop(mpi, () => [work(mpi), mpi.region('sweep', () => range(parts).map(block)), mpi.allreduce(8)]);
      },
      right: { kind: 'pipeline', region: 'sweep_block' },
    };
  },

  needlessBarrier(draw) {
    const { ranks, work, loop, spend, step } = plain(draw);
    const shares = draw.one([range(ranks).map((rank) => rank % 2), range(ranks).map((rank) => rank / (ranks - 1))]);
    const [seconds, second] = [step * draw.between(0.4, 1.5), draw.one(['near', 'far'])];
    const end = draw.one(globalEndings);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) =>
        loop(mpi, (at) => {
          spend(mpi, seconds * (0.2 + shares[mpi.rank]), 'near');
          if (!isFixed) mpi.barrier();
          spend(mpi, seconds * (1.2 - shares[mpi.rank]), second);
          work(mpi);
          end(mpi, at);
        }),
      right: { kind: 'barrier', region: 'MPI_Barrier' },
    };
  },

  amplifiedNoise(draw) {
    const { work, step, victim } = plain(draw);
    const [ranks, steps] = [draw.ranks(8, 20), draw.steps(80, 120)];
    const [chance, loss] = [draw.between(0.7, 1.5) / ranks, step * draw.between(0.5, 1)];
    return {
      ranks,
      skeleton: (isFixed) => (mpi) => {
        for (const at of range(steps)) {
          work(mpi, (kernel) => (kernel === victim && mpi.random() < chance ? loss : 0));
          if (!isFixed || at % 10 === 9) mpi.allreduce(8);
        }
      },
      right: { kind: 'noiseAmplified', region: 'MPI_Allreduce' },
    };
  },

  smallMessages(draw) {
    const { ranks, kernels, spend } = plain(draw);
    const [values, latency] = [draw.whole(12, 40), draw.between(2e-6, 20e-6)];
    const seconds = (values * latency * draw.between(1, 4)) / kernels.length;
    const pass = draw.one([
      (mpi, bytes) => mpi.sendrecv((mpi.rank + 1) % ranks, bytes, (mpi.rank + ranks - 1) % ranks),
      (mpi, bytes) => halo(mpi, { bytes }),
      (mpi, bytes) => mpi.allreduce(bytes),
    ]);
    return {
      ranks,
      settings: { latency: `${latency}s` },
      skeleton: (isFixed) => (mpi) => {
        for (const _ of range(12 * draw.size.steps)) {
          for (const { name } of kernels) spend(mpi, seconds, name);
          for (const _ of range(isFixed ? 1 : values)) pass(mpi, isFixed ? 8 * values : 8);
        }
      },
      right: { kind: 'smallMessages' },
    };
  },

  noise(draw) {
    const { ranks, work, step } = plain(draw);
    const [steps, chance, loss] = [draw.steps(60, 100), draw.between(0.04, 0.12), step * draw.between(0.4, 1)];
    const end = draw.one([(mpi) => mpi.alltoall(512), (mpi) => halo(mpi)]);
    return {
      ranks,
      skeleton: (isFixed) => (mpi) => {
        for (const _ of range(steps)) {
          work(mpi, ({ seconds }) =>
            mpi.random() < (chance * seconds) / step && !isFixed ? loss * 2 * mpi.random() : 0,
          );
          end(mpi);
        }
      },
      right: { kind: 'noise' },
    };
  },
};
