import type { Trace } from '../../index/trace';
import { type PathIndex, regionsOfPath } from '../../trace/call-tree';
import { type LocationIndex, NONE, type RegionIndex } from '../../trace/definitions';
import { isStep, overflowLanesOf } from '../../trace/devices';
import { isCopyKernel } from '../../trace/kernel-patterns';
import { isRuntime } from '../../trace/regions';
import type { Activities, ActivityIndex } from '../devices/activities';
import { markPaths } from '../matching/call-roles';
import { StepPages } from '../step-pages';

/** Summed durations, so kernels that run side by side both count. */
export interface KernelTime {
  name: string;
  region: RegionIndex;
  seconds: number;
  kernels: number;
}

/** Each list has the longest first. */
export interface KernelTimes {
  kernels: KernelTime[];
  /** By the innermost operator around the launch. In a trace without operators, that is the innermost function. */
  operators: KernelTime[];
  /** By every named range around the launch, so these overlap. */
  annotations: KernelTime[];
  /** Of the kernels that no operator launched, or whose launch the trace lacks. */
  secondsWithoutOperator: number;
}

/** By call path: 1 for a kernel of any kind. Copies and memsets are none, unless a kernel does them. */
export const kernelPaths = (trace: Trace): Uint8Array =>
  markPaths(trace, ({ role, name }) => role !== 'transfer' || isCopyKernel(name));

type Sums = Map<number, { ticks: number; kernels: number }>;

function addTo(sums: Sums, key: number, ticks: number, kernels: number): void {
  const sum = sums.get(key);
  if (!sum) sums.set(key, { ticks, kernels });
  else {
    sum.ticks += ticks;
    sum.kernels += kernels;
  }
}

/** Rolls the time of kernels up to the code that launched them. */
export class KernelRollUp {
  private readonly isKernel: Uint8Array;
  private readonly hasOperators: boolean;
  private readonly lanesOf: LocationIndex[][];
  private readonly pages: StepPages;

  constructor(
    private readonly trace: Trace,
    private readonly activities: Activities,
  ) {
    this.lanesOf = trace.definitions.locations.map((_, location) => overflowLanesOf(trace.definitions, location));
    this.pages = new StepPages(trace);
    this.isKernel = kernelPaths(trace);
    this.hasOperators = trace.definitions.regions.some(({ role }) => role === 'operator');
  }

  /** NONE if the path has none. */
  operatorOf(launchPath: PathIndex): RegionIndex {
    const { callTree, definitions } = this.trace;
    for (let path = launchPath; path > 0; path = callTree.parent[path]) {
      const region = definitions.regions[callTree.region[path]];
      if (this.hasOperators ? region.role === 'operator' : !isRuntime(region)) return callTree.region[path];
    }
    return NONE;
  }

  of(own: Iterable<ActivityIndex>): KernelTimes {
    const { trace, pages } = this;
    const { callTree, definitions } = trace;
    const { start, end, path, launchPath, launchThread, launchStart } = this.activities;
    const [byKernel, byLaunch, byLane, byOperator, byAnnotation] = Array.from({ length: 5 }, (): Sums => new Map());
    for (const activity of own) {
      if (!this.isKernel[path[activity]]) continue;
      addTo(byKernel, callTree.region[path[activity]], end[activity] - start[activity], 1);
      // A compiler such as XLA names the operator on the stream, around the kernel.
      const caller = callTree.parent[path[activity]];
      const isInOperator = definitions.regions[callTree.region[caller]]?.role === 'operator';
      addTo(byLaunch, isInOperator ? caller : launchPath[activity], end[activity] - start[activity], 1);
      // A range that begins and ends in different Python frames lies on a lane.
      for (const lane of this.lanesOf[launchThread[activity]] ?? []) {
        if (pages.seek(lane, launchStart[activity]) !== NONE)
          addTo(byLane, pages.steps.path[pages.row], end[activity] - start[activity], 1);
      }
    }
    for (const [launch, { ticks, kernels }] of byLaunch) addTo(byOperator, this.operatorOf(launch), ticks, kernels);
    for (const [launch, { ticks, kernels }] of [...byLaunch, ...byLane]) {
      for (const region of new Set(launch === NONE ? [] : regionsOfPath(callTree, launch))) {
        const around = definitions.regions[region];
        if (around.role === 'annotation' && !isStep(around)) addTo(byAnnotation, region, ticks, kernels);
      }
    }
    const listOf = (sums: Sums) =>
      [...sums]
        .filter(([region]) => region !== NONE)
        .map(([region, { ticks, kernels }]) => ({
          name: definitions.regions[region].name,
          region,
          seconds: trace.seconds(ticks),
          kernels,
        }))
        .sort((one, other) => other.seconds - one.seconds);
    return {
      kernels: listOf(byKernel),
      operators: listOf(byOperator),
      annotations: listOf(byAnnotation),
      secondsWithoutOperator: trace.seconds(byOperator.get(NONE)?.ticks ?? 0),
    };
  }
}
