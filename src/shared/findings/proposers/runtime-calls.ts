import { maxOf, sumOf } from '../../base/lists';
import { formatRoughShare } from '../../text/format';
import type { Region } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import type { Context } from '../context';
import { heaviest } from '../evidence/named-code';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { NO_TIMELINE } from '../finding';

/** Some time in a runtime is the price of using it, so more of it is tolerated than of waiting. */
const LEAST_SHARE = 0.1;
/** Of that time, the share from which functions with unrecorded waiting put it in doubt. */
const LEAST_UNSEEN_SHARE = 0.2;
/** No change makes these calls free, so a fix that says how to gain most of that comes first. */
const PREFERENCE = 0.5;

const services = {
  file: {
    title: 'Much time goes to file access',
    noun: 'File access',
    besides: null,
    advice: 'Write less often, in larger pieces, or while computing.',
  },
  mpi: {
    title: 'Much time goes to MPI calls',
    noun: 'MPI',
    besides: 'others',
    advice: 'Move less data, or overlap its transfer with work. Ranks that share a core look the same.',
  },
  openmp: {
    title: 'Much time goes to the OpenMP runtime',
    noun: 'OpenMP',
    besides: 'other threads',
    advice: 'Use fewer, larger parallel constructs. Threads that share a core look the same.',
  },
  gpu: {
    title: 'Much time goes to calls to the device',
    noun: 'GPU runtime code',
    besides: 'the device',
    advice: 'Allocate once, copy less, and launch fewer, larger kernels.',
  },
};

function serviceOf(region: Region | undefined): string | null {
  if (!region) return null;
  if (region.paradigm === 'io' || region.role === 'file') return 'file';
  const apart = region.role === 'init' || region.role === 'finalize' || region.role === 'idle';
  return isRuntime(region) && !apart ? region.paradigm : null;
}

/** Why much of this time may be waiting, or null. `ticks` is by call path. */
function unseenWaiting(context: Context, ticks: Float64Array): string | null {
  const { trace, totals } = context.input;
  const { regions, isProfile } = trace.definitions;
  if (isProfile) return NO_TIMELINE;
  const regionOf = (path: number) => regions[trace.callTree.region[path]];
  const isMuch = (test: (region: Region) => boolean) =>
    sumOf(ticks, (own, path) => (own > 0 && test(regionOf(path)) ? own : 0)) > LEAST_UNSEEN_SHARE * sumOf(ticks);
  if (isMuch(({ role }) => role === 'test')) return 'A loop that polls is often waiting.';
  // A gap that concerns only some functions says nothing of the time in others.
  const gaps = [...Object.values(totals.incomplete), ...Object.values(totals.unavailable)];
  return gaps.find((reason) => isMuch(({ name }) => reason.split(/[\s,.]+/).includes(name))) ?? null;
}

/** Time in runtimes and files that is not waiting. */
export function runtimeCallProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { callTree, definitions } = part.input.trace;
  const serviceOfPath = Array.from(callTree.region, (region) => serviceOf(definitions.regions[region]));
  const threads = definitions.processes.flatMap((_, rank) => part.workload.threadsOf(rank));
  return Object.entries(services).flatMap(([key, { title, noun, besides, advice }]): Proposal[] => {
    if (!serviceOfPath.includes(key)) return [];
    const ticks = new Float64Array(callTree.length);
    const ofThreads = threads.map((location) => {
      const { length, start, end, path, waiting } = part.workload.track(location);
      let sum = 0;
      for (let row = 0; row < length; row++) {
        if (serviceOfPath[path[row]] !== key) continue;
        const own = part.weight * (end[row] - start[row] - waiting[row]);
        ticks[path[row]] += own;
        sum += own;
      }
      return sum;
    });
    const [cost, most] = [sumOf(ticks), maxOf(ofThreads)];
    if (most < LEAST_SHARE * context.runtime) return [];
    const busy = threads.filter((_, index) => ofThreads[index] > most / 2);
    const ranks = [...new Set(busy.map(part.rankOf))];
    const areFew = 2 * ranks.length <= definitions.processes.length;
    const main = heaviest(ticks);
    const unseen = key === 'file' ? null : ((key === 'mpi' ? lab.doubt : null) ?? unseenWaiting(context, ticks));
    const paths = [...ticks.keys()].filter((path) => ticks[path] > 0);
    const share = formatRoughShare(
      sumOf(paths, (path) => (callTree.region[path] === callTree.region[main] ? ticks[path] : 0)) / cost,
    );
    const fix = {
      change: besides
        ? `If these calls returned as soon as they had no more to wait for`
        : 'If file access took no time',
      scenario: { scale: [{ region: { paths }, factor: 0 }] },
      estimate: cost / busy.length,
      isUpperBound: true,
    };
    if (unseen && !context.isNotable(cost)) return [];
    return [
      {
        kind: areFew && !unseen ? 'slowCall' : 'runtimeCalls',
        title: areFew ? `${title} on ${context.ranks(ranks)}` : title,
        message: `${unseen || !besides ? noun : `Apart from waiting for ${besides}, ${noun}`} takes ${context.summed(cost)}, ${share} of it in ${context.name(callTree.region[main])}.${unseen ? ` Some of it may be waiting. ${unseen}` : ` The costliest call is ${context.placeInSource(main)}.`}`,
        advice: unseen ? undefined : advice,
        cost,
        subject: context.subjectAt(main, areFew ? ranks : null),
        evidence: { panel: 'functions' },
        preference: PREFERENCE,
        causes: [`call ${main}`],
        fix: unseen ? null : fix,
      },
    ];
  });
}
