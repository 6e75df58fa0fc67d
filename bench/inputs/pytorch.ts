import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../test/support/random';

// A data-parallel training run, written as the PyTorch profiler does. Times are microseconds.

const LAYERS = 600;
/** Each so many layers, the backward pass starts an all-reduce. */
const BUCKET = 50;
const EVENTS_PER_STEP = 2 * LAYERS * 8;
const [COMPUTE, NCCL] = [7, 20];

const kernelOf = (layer) =>
  `void at::native::vectorized_elementwise_kernel<4, at::native::Functor${layer % 97}<float>, std::array<char*, 3ul> >(int, at::native::Functor${layer % 97}<float>, std::array<char*, 3ul>)`;

class Rank {
  /** Of the host, and by stream. */
  now = 1e6;
  free = { [COMPUTE]: 0, [NCCL]: 0 };
  private correlation = 0;
  private text = [];
  private readonly file;
  private readonly pid;
  events = 0;

  constructor(
    folder,
    private readonly rank,
    size,
    private readonly random,
  ) {
    this.pid = 4000 + rank;
    this.file = openSync(join(folder, `rank${rank}.json`), 'w');
    writeSync(
      this.file,
      `{\n"schemaVersion": 1,\n"distributedInfo": {"backend": "nccl", "rank": ${rank}, "world_size": ${size}},\n"traceEvents": [`,
    );
  }

  slice(cat, name, pid, tid, start, end, args) {
    const times = `"ts": ${start.toFixed(3)}, "dur": ${(Number(end.toFixed(3)) - Number(start.toFixed(3))).toFixed(3)}`;
    this.add(
      `"ph": "X", "cat": "${cat}", "name": "${name}", "pid": ${pid}, "tid": ${tid},\n    ${times},\n    "args": {\n      ${args}\n    }`,
    );
  }

  /** A call on the host, which takes `own` besides what happens inside it. */
  call(cat, name, thread, own, inside = () => {}) {
    const start = this.now;
    this.now += own / 2;
    inside();
    this.now += (own * (0.5 + this.random())) / 2;
    const id = ++this.correlation;
    const args =
      cat === 'cuda_runtime'
        ? `"External id": ${id}, "cbid": 211, "correlation": ${id}`
        : `"External id": ${id},"Record function id": 0, "Sequence number": ${id}, "Fwd thread id": 0, "Ev Idx": ${id}`;
    this.slice(cat, name, this.pid, this.pid + 1000 * thread, start, this.now, args);
    this.now += 0.5;
    return { id, start, thread };
  }

  operator(name, thread) {
    let launch = null;
    this.call('cpu_op', name, thread, 3, () => {
      this.call('cpu_op', 'aten::empty', thread, 1);
      this.call('cpu_op', 'aten::addmm', thread, 3, () => {
        this.call('cpu_op', 'aten::as_strided', thread, 1);
        launch = this.call('cuda_runtime', 'cudaLaunchKernel', thread, 4);
      });
    });
    return launch;
  }

  kernel(name, stream, launch, start, end, more = '') {
    const { id, thread } = launch;
    const [device, flow] = [this.rank % 8, `"id": ${id}, "cat": "ac2g", "name": "ac2g"`];
    const args = `"External id": ${id}, "queued": 0, "device": ${device}, "context": 1, "stream": ${stream}, "correlation": ${id}, "registers per thread": 32, "shared memory": 0, "blocks per SM": 7.75, "warps per SM": 31.03, "grid": [1024, 1, 1], "block": [128, 1, 1], "est. achieved occupancy %": 48${more}`;
    this.slice('kernel', name, device, stream, start, end, args);
    this.add(
      `"ph": "s", "pid": ${this.pid}, "tid": ${this.pid + 1000 * thread}, "ts": ${launch.start.toFixed(3)}, ${flow}`,
    );
    this.add(`"ph": "f", "pid": ${device}, "tid": ${stream}, "ts": ${start.toFixed(3)}, ${flow}, "bp": "e"`);
    this.free[stream] = end;
  }

  compute(operator, layer, thread, slowness) {
    const launch = this.operator(operator, thread);
    const start = Math.max(launch.start + 5, this.free[COMPUTE] + 1);
    this.kernel(kernelOf(layer), COMPUTE, launch, start, start + slowness * (20 + (layer % 7) * 5 + this.random()));
  }

  step(step, start) {
    this.slice('user_annotation', `ProfilerStep#${step}`, this.pid, this.pid, start, this.now, '"External id": 0');
    this.now += 1;
    writeSync(this.file, this.text.splice(0).join(''));
  }

  close() {
    writeSync(this.file, '\n]\n}\n');
    closeSync(this.file);
  }

  private add(fields) {
    this.text.push(`${this.events++ > 0 ? ',' : ''}\n  {\n    ${fields}\n  }`);
  }
}

function allReduce(ranks) {
  const launches = ranks.map((rank) => {
    rank.call('cuda_runtime', 'cudaStreamWaitEvent', 1, 1);
    return rank.operator('c10d::allreduce_', 1);
  });
  const starts = ranks.map(({ free }, at) => Math.max(launches[at].start + 5, free[COMPUTE] + 2, free[NCCL] + 1));
  const end = Math.max(...starts) + 400;
  const details = `, "Collective name": "allreduce", "In msg nelems": 6553600, "Out msg nelems": 6553600, "Group size": ${ranks.length}, "dtype": "Float", "Process Group Name": "0"`;
  for (const [at, rank] of ranks.entries())
    rank.kernel('ncclDevKernel_AllReduce_Sum_f32_RING_LL', NCCL, launches[at], starts[at], end, details);
}

/** A file for each rank, with about so many events each. The kernels of `slowRank` take a third longer. */
export function writePyTorchRun(folder, size, events, seed) {
  mkdirSync(folder, { recursive: true });
  const random = seededRandom(seed);
  const slowRank = random.below(size);
  const ranks = Array.from({ length: size }, (_, rank) => new Rank(folder, rank, size, random));
  const computeAll = (operator, layer, thread) => {
    for (const [at, rank] of ranks.entries()) rank.compute(operator, layer, thread, at === slowRank ? 4 / 3 : 1);
  };
  const steps = Math.max(2, Math.round(events / EVENTS_PER_STEP));
  for (let step = 0; step < steps; step++) {
    const starts = ranks.map(({ now }) => now);
    for (const rank of ranks)
      rank.call('user_annotation', 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__', 0, 300);
    for (let layer = 0; layer < LAYERS; layer++) computeAll('aten::linear', layer, 0);
    for (let layer = LAYERS - 1; layer >= 0; layer--) {
      computeAll('autograd::engine::evaluate_function: AddmmBackward0', layer, 1);
      if (layer % BUCKET === 0) allReduce(ranks);
    }
    for (const [at, rank] of ranks.entries()) {
      rank.call('cuda_runtime', 'cudaDeviceSynchronize', 0, 4, () => {
        rank.now = Math.max(rank.now, rank.free[NCCL]);
      });
      rank.step(step, starts[at]);
    }
  }
  for (const rank of ranks) rank.close();
  return { slowRank, steps, events: ranks[0].events };
}
