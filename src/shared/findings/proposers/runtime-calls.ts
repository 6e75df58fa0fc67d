import { markPaths } from '../../analysis/matching/call-roles';
import { maxOf, sumOf } from '../../base/lists';
import { formatBytes, formatRoughShare } from '../../text/format';
import type { PathIndex } from '../../trace/call-tree';
import type { Region } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import type { Context } from '../context';
import { heaviest } from '../evidence/named-code';
import { scalascaWaiting } from '../evidence/scalasca-metrics';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { NO_TIMELINE } from '../finding';

/** Some time in a runtime is the price of using it, so more of it is tolerated than of waiting. */
const LEAST_SHARE = 0.1;
/** Of that time, the share from which functions with unrecorded waiting put it in doubt. */
const LEAST_UNSEEN_SHARE = 0.2;
/** Any network moves a message this quickly. A call that takes much longer was kept from running, or met no progress. */
const SLOWEST_NETWORK = { latency: 100e-6, bandwidth: 100e6 };

const SETS_UP = /create|alloc|free|open|close|split|dup|commit|retain/i;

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
    advice: 'Move less data, or overlap its transfer with work.',
  },
  openmp: {
    title: 'Much time goes to the OpenMP runtime',
    noun: 'OpenMP',
    besides: 'other threads',
    advice: 'Use fewer, larger parallel constructs. Also check that each thread has a core of its own.',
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
  if (isProfile) return scalascaWaiting(trace) ? null : NO_TIMELINE;
  const regionOf = (path: number) => regions[trace.callTree.region[path]];
  const isMuch = (test: (region: Region) => boolean) =>
    sumOf(ticks, (own, path) => (own > 0 && test(regionOf(path)) ? own : 0)) > LEAST_UNSEEN_SHARE * sumOf(ticks);
  if (isMuch(({ role }) => role === 'test')) return 'A loop that polls is often waiting.';
  // A gap that concerns only some functions says nothing of the time in others.
  const gaps = [...Object.values(totals.incomplete), ...Object.values(totals.unavailable)];
  return gaps.find((reason) => isMuch(({ name }) => reason.split(/[\s,.]+/).includes(name))) ?? null;
}

/** What a call path of MPI calls moves, against what it takes. Null if the network could explain that. */
function stalling(context: Context, part: Part, path: PathIndex, ticks: number): string | null {
  const { calls, sends, receives, collectives, receiveOfSend } = part.input.communication;
  const isOwn = (call: number) => calls.path.get(call) === path;
  const count = sumOf(calls.path.slice(), (own) => Number(own === path));
  const bytes =
    sumOf(sends.bytes.slice(), (own, send) =>
      isOwn(sends.call.get(send)) || isOwn(receives.call.get(receiveOfSend.get(send))) ? own : 0,
    ) +
    sumOf(collectives.call.slice(), (call, row) =>
      isOwn(call) ? collectives.sent.get(row) + collectives.received.get(row) : 0,
    );
  const each = ticks / part.weight / count;
  const expected = SLOWEST_NETWORK.latency + bytes / count / SLOWEST_NETWORK.bandwidth;
  if (!(bytes > 0 && part.input.trace.seconds(each) > expected)) return null;
  return `One call takes ${context.time(each)} for ${formatBytes(Math.round(bytes / count))}, far longer than a network needs. Check that each rank has a core of its own, and that its partner calls MPI while the message is under way.`;
}

/** Advice that suits the costliest call better than that of its service, or null. */
function adviceFor(context: Context, part: Part, path: PathIndex, ticks: number): string | null {
  const { name, role, paradigm } = part.input.trace.definitions.regions[part.input.trace.callTree.region[path]];
  if (SETS_UP.test(name))
    return 'This call sets something up and moves little data. Make it once, and keep what it made.';
  return paradigm === 'mpi' && role !== 'file' ? stalling(context, part, path, ticks) : null;
}

/** File access counts as useful time, so it can matter in a run that is efficient. */
export function accessesFilesMuch({ input: { trace, spent }, runtime }: Context): boolean {
  const isFile = markPaths(trace, (region) => serviceOf(region) === 'file');
  return sumOf(spent.paths.most, (ticks, path) => ticks * isFile[path]) > LEAST_SHARE * runtime;
}

/** Time in runtimes and files that is not waiting. */
export function runtimeCallProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  const { callTree, definitions } = part.input.trace;
  const serviceOfPath = Array.from(callTree.region, (region) => serviceOf(definitions.regions[region]));
  const threads = definitions.processes.flatMap((_, rank) => part.workload.threadsOf(rank));
  const waitedInProfile = scalascaWaiting(part.input.trace)?.byPath;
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
    const measured = sumOf(ticks);
    for (const [path, waited] of waitedInProfile?.entries() ?? []) ticks[path] = Math.max(0, ticks[path] - waited);
    const [cost, most] = [sumOf(ticks), maxOf(ofThreads)];
    if (!((most * cost) / measured >= LEAST_SHARE * context.runtime)) return [];
    const busy = threads.filter((_, index) => ofThreads[index] > most / 2);
    const ranks = [...new Set(busy.map(part.rankOf))];
    const main = heaviest(ticks);
    const unseen = key === 'file' ? null : ((key === 'mpi' ? lab.doubt : null) ?? unseenWaiting(context, ticks));
    // Where the time may be waiting, the ranks that have it are not at fault.
    const areFew = !unseen && !waitedInProfile && 2 * ranks.length <= definitions.processes.length;
    const paths = [...ticks.keys()].filter((path) => ticks[path] > 0);
    const fix = {
      change: besides ? 'If these calls took no time apart from their waiting' : 'If file access took no time',
      scenario: { scale: [{ region: { paths }, factor: 0 }] },
      estimate: cost / busy.length,
      isUpperBound: true,
    };
    if (unseen && cost < LEAST_SHARE * context.runtime * definitions.processes.length) return [];
    return [
      {
        kind: areFew ? 'slowCall' : 'runtimeCalls',
        title: areFew ? `${title} on ${context.ranks(ranks)}` : title,
        message: `${unseen || !besides ? noun : `Apart from waiting for ${besides}, ${noun}`} takes ${context.summed(cost)}, ${formatRoughShare(ticks[main] / cost)} of it in ${context.placeInSource(main)}.${unseen ? ` Some of it may be waiting. ${unseen}` : ''}`,
        advice: unseen ? undefined : (adviceFor(context, part, main, ticks[main]) ?? advice),
        cost,
        subject: context.subjectAt(main, areFew ? ranks : null),
        evidence: { panel: 'functions' },
        // No change makes these calls free, so every fix that says how to gain a part of this comes first.
        isLastResort: true,
        causes: [`call ${main}`],
        fix: unseen ? null : fix,
      },
    ];
  });
}
