import { sumByRegion } from '../index/path-totals';
import { formatSeconds, formatShare } from '../text/format';
import { NONE } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import type { Context } from './context';
import type { Draft } from './finding';

/** The parallel efficiency from which a run without other findings is healthy. */
const HEALTHY = 0.85;

function hottestFunction(context: Context): { region: number; sentence: string } {
  const { trace, spent } = context.input;
  const { regions } = trace.definitions;
  const { exclusive } = sumByRegion(trace.callTree, regions.length, spent.paths.total);
  const region = exclusive.reduce(
    (top, ticks, other) => (!isRuntime(regions[other]) && ticks > (exclusive[top] ?? 0) ? other : top),
    NONE,
  );
  if (region === NONE) return { region, sentence: '' };
  return {
    region,
    sentence: ` The costliest function is ${context.name(region)}, with ${context.share(exclusive[region])} of the time.`,
  };
}

/** What to say of a run in which no rule found anything. */
export function verdict(context: Context): Draft {
  const { parallel, loadBalance, communication, unavailable, threads, useful } = context.input.efficiency;
  const hottest = hottestFunction(context);
  if (parallel === null || useful === null || threads === 1) {
    return {
      kind: 'serialRun',
      title: 'No parallel work to judge',
      message: `${unavailable ?? 'The run has one CPU thread.'}${hottest.sentence}`,
      subject: context.subject(null, hottest.region),
      evidence: { panel: 'functions' },
    };
  }
  if (parallel >= HEALTHY && !context.isNotable(context.waiting.finalize.ticks)) {
    const doubtful =
      context.missesWaiting || context.input.health.issues.some(({ severity }) => severity === 'warning');
    const { ticks } = context.waiting.main;
    const waves = context.input.found.unavailable ? '' : ' There is no idle wave.';
    const waiting = ticks > 0 ? `, and waiting takes ${context.share(ticks)} of all ${context.unit} time` : '';
    return {
      kind: 'healthy',
      title: doubtful ? 'This run looks healthy, as far as the trace shows' : 'This run is healthy',
      message: `Parallel efficiency is ${formatShare(parallel)}${waiting}.${waves}${hottest.sentence}`,
      subject: context.subject(null, hottest.region),
      evidence: { panel: 'efficiency' },
    };
  }
  const factor =
    loadBalance !== null && loadBalance < (communication ?? 1)
      ? `Work is spread unevenly: ${context.who(useful.busiest)} computes for ${formatSeconds(useful.most)}, against a mean of ${formatSeconds(useful.mean)}`
      : `Even the busiest ${context.unit} computes only ${formatShare(communication ?? 0)} of the time`;
  return {
    kind: 'inefficiency',
    title: `Parallel efficiency is ${formatShare(parallel)}`,
    message: `${factor}.${hottest.sentence}`,
    evidence: { panel: 'efficiency' },
  };
}
