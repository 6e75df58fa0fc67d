import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { queries } from '../../src/shared/query/registry/queries';
import { openFiles } from '../formats/read';

export const [MAIN, AUTOGRAD] = [5000, 5001];
export const ALL_REDUCE = 'ncclDevKernel_AllReduce_Sum_f32_RING_LL';

/** Writes one rank's file as the PyTorch profiler does. Times are in units of `microseconds`. */
export class RankFile {
  events = [];
  private correlation = 0;

  constructor(private readonly microseconds = 1) {}

  slice(cat, name, from, to, { pid = MAIN, tid = MAIN, args = {} } = {}) {
    const [ts, end] = [from, to].map((time) => Math.round(time * this.microseconds * 1000) / 1000);
    this.events.push({ ph: 'X', cat, name, pid, tid, ts, dur: Math.round((end - ts) * 1000) / 1000, args });
    return this;
  }

  operator = (name, from, to, tid = MAIN, args = {}) => this.slice('cpu_op', name, from, to, { tid, args });
  range = (name, from, to, tid = MAIN) => this.slice('user_annotation', name, from, to, { tid });
  loader = (from, to) => this.range('enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__', from, to);

  /** Returns the call's correlation id. */
  call(name, from, to = from, tid = MAIN) {
    this.slice('cuda_runtime', name, from, to, { tid, args: { correlation: ++this.correlation } });
    return this.correlation;
  }

  /** `launch` is a correlation id, or undefined for none. */
  activity(name, from, to, launch, stream = 7, args = {}, device = 0) {
    const cat = name.startsWith('Memcpy') ? 'gpu_memcpy' : 'kernel';
    return this.slice(cat, name, from, to, { pid: device, tid: stream, args: { ...args, correlation: launch } });
  }

  /** A kernel that the main thread launches at `launched`, in no time. */
  kernel = (name, launched, from, to, stream = 7, args = {}) =>
    this.activity(name, from, to, this.call('cudaLaunchKernel', launched), stream, args);
}

export const filesOf = (ranks, jobSize = ranks.length) =>
  Object.fromEntries(
    ranks.map(({ events }, rank) => [
      `rank${rank}.json`,
      JSON.stringify({ schemaVersion: 1, distributedInfo: { rank, world_size: jobSize }, traceEvents: events }),
    ]),
  );

export const analysisOf = async (...ranks) => new Analysis(await openFiles(filesOf(ranks)));

/** In milliseconds, by function. */
export function pathOf(analysis) {
  const { regions } = analysis.query(queries.criticalPathProfile, {});
  const onPath = regions.filter(({ exclusive }) => exclusive > 0);
  return Object.fromEntries(onPath.map(({ name, exclusive }) => [name.replace(/#.*/, ''), inMilliseconds(exclusive)]));
}

export const inMilliseconds = (seconds) => Math.round(seconds * 1e6) / 1e3;

export const replayed = (analysis, scenario = {}) => inMilliseconds(analysis.query(queries.replay, scenario).seconds);
export const scaled = (analysis, ...changes) =>
  replayed(analysis, { scale: changes.map(([region, factor, ranks]) => ({ region, factor, ranks })) });

export const findingsOf = (analysis) => analysis.query(queries.findings, {}).filter(({ section }) => section === 'run');
