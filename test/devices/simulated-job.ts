import { seededRandom } from '../support/random';
import { ALL_REDUCE, AUTOGRAD, MAIN, RankFile } from './kineto';

const LAUNCH = 4;
const LATENCY = 6;
const BETWEEN_KERNELS = 1.5;

/** One rank's host and its two streams, each with the time at which it is next free. Times are microseconds. */
class Rank {
  file = new RankFile();
  host = 0;
  thread = MAIN;
  free = { 7: 0, 20: 0 };

  call(name, length) {
    const id = this.file.call(name, this.host, this.host + length, this.thread);
    this.host += length;
    return id;
  }

  startOn = (stream) => Math.max(this.free[stream] + BETWEEN_KERNELS, this.host + LATENCY);

  run(name, length, launch) {
    const start = this.startOn(7);
    this.free[7] = start + length;
    this.file.activity(name, start, start + length, launch);
  }

  operator(name, body) {
    const start = this.host;
    this.host += 1;
    body();
    this.host += 1;
    this.file.operator(name, start, this.host, this.thread);
    this.host += 2;
  }

  /** Reads a value from the device, as `tensor.item()` does. */
  item() {
    this.operator('aten::item', () => {
      const start = this.startOn(7);
      this.free[7] = start + 2;
      this.file.activity(
        'Memcpy DtoH (Device -> Pageable)',
        start,
        start + 2,
        this.call('cudaMemcpyAsync', start + 6 - this.host),
      );
      this.call('cudaStreamSynchronize', 2);
    });
  }
}

/**
 * Data-parallel training, from the rules of CUDA alone: launches are asynchronous, a stream keeps its order, and an
 * all-reduce ends when its last rank has begun and the data has moved. Returns the ranks' files and the runtime.
 */
export function simulateJob(job, seed) {
  const random = seededRandom(seed);
  const noisy = (length) => length * (1 + job.noise * (2 * random() - 1));
  const ranks = Array.from({ length: job.ranks }, () => new Rank());
  const each = (use) => ranks.forEach(use);
  let step = 0;
  const slow = (number, kind) =>
    number === job.slowRank && step === (job.slowStep ?? step) ? (job.slowdown[kind] ?? 1) : 1;

  const layer = (operator, kernel, length, graphs) =>
    each((rank, number) => {
      const launch = (id) => rank.run(kernel, noisy(length) * slow(number, 'kernels'), id);
      if (graphs) return launch(graphs[number]);
      rank.operator(operator, () => {
        rank.host += noisy(job.dispatch);
        launch(rank.call('cudaLaunchKernel', LAUNCH));
      });
      if (job.readsEachLayer) rank.item();
    });
  const graphs = () => (job.usesGraphs ? ranks.map((rank) => rank.call('cudaGraphLaunch', 20)) : null);
  const allReduce = () => {
    const launches = ranks.map((rank) => {
      rank.call('cudaStreamWaitEvent', 1);
      return rank.call('cudaLaunchKernel', LAUNCH);
    });
    const starts = ranks.map((rank) => Math.max(rank.startOn(20), rank.free[7] + BETWEEN_KERNELS));
    const end = Math.max(...starts) + noisy(job.transfer);
    each((rank, number) => {
      rank.free[20] = end;
      rank.file.activity(ALL_REDUCE, starts[number], end, launches[number], 20, { 'Process Group Name': '0' });
    });
  };

  for (; step < job.steps; step++) {
    const starts = ranks.map(({ host }) => host);
    each((rank, number) => {
      const loaded = rank.host + noisy(job.loading) * slow(number, 'loading');
      rank.file.loader(rank.host, loaded);
      const extra = job.preparing + (number === job.slowRank ? (job.slowdown.logging ?? 0) : 0);
      rank.host = loaded + noisy(extra);
      if (extra > 0) rank.file.range(job.preparing > 0 ? 'prepare' : 'log_metrics', loaded, rank.host);
      rank.host += 3;
    });
    const forward = graphs();
    for (let index = 0; index < job.layers; index++)
      layer('aten::mm', index % 2 ? 'gemm' : 'attention', job.kernel, forward);
    each((rank) => Object.assign(rank, { thread: AUTOGRAD, host: rank.host + 10 }));
    const backward = graphs();
    for (let index = 1; index <= job.layers; index++) {
      layer('autograd::engine::evaluate_function: MmBackward0', 'gemm_backward', 2 * job.kernel, backward);
      if (job.ranks > 1 && (index === job.layers || index === job.layers >> 1)) allReduce();
    }
    each((rank) => {
      Object.assign(rank, { thread: MAIN, host: rank.host + 10 });
      rank.call('cudaStreamWaitEvent', 1);
      rank.free[7] = Math.max(rank.free[7], rank.free[20]);
      rank.operator('aten::_foreach_add_', () => rank.run('adam', job.kernel, rank.call('cudaLaunchKernel', LAUNCH)));
      if (job.readsLoss) rank.item();
    });
    each((rank, number) => rank.file.range(`ProfilerStep#${step}`, starts[number], rank.host));
  }
  each((rank) => rank.call('cudaDeviceSynchronize', Math.max(0, rank.free[7] - rank.host) + 3));
  return { files: ranks.map(({ file }) => file), runtime: Math.max(...ranks.map(({ host }) => host)) };
}

/** A job of random size that keeps its GPUs busy. */
export function healthyJob(random, leastRanks = 1) {
  const kernel = 150 + 300 * random();
  return {
    ranks: Math.max(leastRanks, [1, 2, 3, 4, 6][random.below(5)]),
    steps: 3 + random.below(3),
    layers: 10 + random.below(15),
    kernel,
    dispatch: 10 + 20 * random(),
    transfer: kernel / 4,
    loading: 60,
    preparing: 0,
    noise: 0.05,
    readsLoss: random() < 0.5,
    slowdown: {},
  };
}

const stepOf = (job) => 3 * job.layers * job.kernel;
const onOneRank = (random, slowdown) => {
  const job = healthyJob(random, 2);
  return { job, fault: { slowRank: random.below(job.ranks), slowdown: slowdown(job) } };
};

/** Each gives a `job`, what the `fault` changes in it, and the `kind` and `region` of the finding that is wanted. */
export const faults = {
  input(random) {
    const job = healthyJob(random);
    return {
      job,
      fault: { loading: stepOf(job) * ((job.readsLoss ? 0.2 : 1.3) + random()) },
      kind: 'input',
      region: /DataLoader/,
    };
  },
  hostCode(random) {
    const job = healthyJob(random);
    return {
      job,
      fault: { preparing: stepOf(job) * ((job.readsLoss ? 0.2 : 1.3) + random()) },
      kind: 'hostCode',
      region: /prepare/,
    };
  },
  launches(random) {
    const job = {
      ...healthyJob(random),
      kernel: 3 + 6 * random(),
      layers: 40 + random.below(40),
      loading: 10,
      transfer: 5,
      usesGraphs: true,
    };
    return { job, fault: { usesGraphs: false }, kind: 'launches' };
  },
  syncs(random) {
    const job = {
      ...healthyJob(random),
      kernel: 40 + 60 * random(),
      dispatch: 20,
      transfer: 10,
      loading: 10,
      readsLoss: false,
    };
    return { job, fault: { readsEachLayer: true }, kind: 'hostSync', region: /aten::item/ };
  },
  communication(random) {
    const job = { ...healthyJob(random, 2), transfer: 5 };
    return {
      job,
      fault: { transfer: stepOf(job) * (0.2 + random()) },
      kind: 'exposedCommunication',
      region: /AllReduce/,
    };
  },
  slowGpu: (random) => ({
    ...onOneRank(random, () => ({ kernels: 1.25 + random() })),
    kind: 'slowRank',
    region: /gemm/,
  }),
  oneSlowStep(random) {
    const { job, fault } = onOneRank(random, () => ({ kernels: 3 + 3 * random() }));
    return {
      job: { ...job, steps: 8, layers: 10 },
      fault: { ...fault, slowStep: 1 + random.below(6) },
      kind: /slowRank|delay/,
      region: /gemm/,
    };
  },
  slowLoader: (random) => ({
    ...onOneRank(random, (job) => ({ loading: (stepOf(job) * (1.3 + random())) / job.loading })),
    kind: 'slowRank',
    region: /DataLoader/,
  }),
  slowHost: (random) => ({
    ...onOneRank(random, (job) => ({ logging: stepOf(job) * (1.3 + random()) })),
    kind: 'slowRank',
    region: /log_metrics/,
  }),
};
