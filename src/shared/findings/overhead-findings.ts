import { maxBy, sumOf } from '../base/lists';
import { sumByRegion } from '../index/path-totals';
import { formatRoughShare, formatSeconds } from '../text/format';
import type { Region } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import type { Context } from './context';
import { type Draft, NO_TIMELINE } from './finding';

/** Some time in a runtime is the price of using it, so more of it is tolerated than of waiting. */
const LEAST_RUNTIME_SHARE = 0.1;

/** Of that time, the share from which functions with unrecorded waiting put it in doubt. */
const LEAST_UNSEEN_SHARE = 0.2;

interface Service {
  title: string;
  noun: string;
  besides: string | null;
  advice: string;
}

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
    advice: 'Send fewer or smaller messages, or overlap them with work. Ranks that share a core look the same.',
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
} satisfies Record<string, Service>;

function serviceOf(region: Region): string | null {
  if (region.paradigm === 'io' || region.role === 'file') return 'file';
  const apart = region.role === 'init' || region.role === 'finalize' || region.role === 'idle';
  return isRuntime(region) && !apart ? region.paradigm : null;
}

/** Time in runtimes and files that is not waiting. */
export function runtimeFindings(context: Context): Draft[] {
  const { trace, spent, totals } = context.input;
  const { regions } = trace.definitions;
  const busy = spent.paths.total.map((ticks, path) => Math.max(0, ticks - context.waiting.byPath[path]));
  const { exclusive } = sumByRegion(trace.callTree, regions.length, busy);
  const gaps = [...new Set([...Object.values(totals.incomplete), ...Object.values(totals.unavailable)])];
  return Object.entries(services).flatMap(([key, { title, noun, besides, advice }]): Draft[] => {
    const own = [...regions.keys()].filter((region) => exclusive[region] > 0 && serviceOf(regions[region]) === key);
    const cost = sumOf(own, (region) => exclusive[region]);
    // While a main thread is in MPI or waits for a file, the rest of its process usually stands still too.
    const callers = spent.threads.filter(({ isMain }) => isMain || key === 'openmp').length;
    if (cost === 0 || cost < LEAST_RUNTIME_SHARE * callers * (spent.range.to - spent.range.from)) return [];
    const top = maxBy(own, (region) => exclusive[region]);
    const namedIn = (reason: string) => {
      const words = new Set(reason.split(/[\s,.]+/));
      return own.filter((region) => words.has(regions[region].name));
    };
    // A gap that concerns only some functions says nothing of the time in others.
    const lost = key === 'mpi' ? (totals.incomplete.lateSender ?? totals.unavailable.lateSender) : undefined;
    const unseen = trace.definitions.isProfile
      ? NO_TIMELINE
      : (gaps.find((reason) => sumOf(namedIn(reason), (region) => exclusive[region]) > LEAST_UNSEEN_SHARE * cost) ??
        (lost && namedIn(lost).length === 0 ? lost : undefined));
    const part = `${formatRoughShare(exclusive[top] / cost)} of it in ${context.name(top)}`;
    return [
      {
        kind: 'runtimeCalls',
        title,
        message: `${unseen || !besides ? noun : `Apart from waiting for ${besides}, ${noun}`} took ${context.summed(cost)}, ${part}.${unseen ? ` Some of it may be waiting. ${unseen}` : ''}`,
        advice: unseen ? undefined : advice,
        cost,
        subject: context.subject(null, top),
        evidence: { panel: 'functions' },
      },
    ];
  });
}

export function serialCodeFindings(context: Context): Draft[] {
  const { hybrid, parallel } = context.input.efficiency;
  if (!hybrid?.serial || !parallel) return [];
  const cost = context.capacity * (parallel / hybrid.serial - parallel);
  if (!context.isNotable(cost)) return [];
  return [
    {
      kind: 'serialCode',
      title: 'Threads idle during serial code',
      message: `While main threads ran outside parallel regions, the other threads idled ${context.summed(cost)}.`,
      advice: 'Move that work into parallel regions, or run more ranks with fewer threads.',
      cost,
      evidence: { panel: 'efficiency' },
    },
  ];
}

export function wrongOrderFindings(context: Context): Draft[] {
  const { ticks, longest } = context.waiting.wrongOrder;
  // Where a delay passes through an exchange with several partners, the order is incidental.
  const kinds = context.input.found.background?.waiting;
  if (!context.isNotable(ticks - (kinds ? kinds.waves + kinds.delays + kinds.pipeline : 0))) return [];
  return [
    {
      kind: 'wrongOrder',
      title: 'Messages are received in the wrong order',
      message: `Of the waiting for late senders, ${context.summed(ticks)} passed while an older message was ready.`,
      advice: 'Receive in the order of arrival, with MPI_ANY_SOURCE or MPI_Waitany, if there is work to do on each.',
      cost: ticks,
      evidence: context.evidenceOfWait(longest),
    },
  ];
}

/** On memory-bound nodes, ranks that fall out of step compute faster, which can outweigh their waiting. */
export function desynchronisationFindings(context: Context): Draft[] {
  const { desynchronisation } = context.input.iterationSummary;
  if (!desynchronisation) return [];
  const { node, computeSpeedUp, gainedSeconds } = desynchronisation;
  return [
    {
      kind: 'desynchronisation',
      title: 'Ranks compete for a resource of their node',
      message: `On ${node}, ranks compute ${formatRoughShare(computeSpeedUp - 1)} faster when they are out of step. Being so ${gainedSeconds < 0 ? 'lost' : 'gained'} that node ${formatSeconds(Math.abs(gainedSeconds))} of runtime.`,
      advice: 'That is typical of code bound by memory bandwidth, where a barrier can make the run slower.',
      evidence: { panel: 'concurrency' },
    },
  ];
}
