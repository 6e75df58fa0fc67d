import type { DeviceTime } from '../../analysis/device-time/device-time-layer';
import { hostTimesOf } from '../../analysis/device-time/host-times';
import type { HostTimes } from '../../analysis/device-time/idle-reasons';
import { sumOfSplits, type TimeSplit } from '../../analysis/device-time/time-split';
import { hostThreadsOf, onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { markPaths, pathsUnder } from '../../analysis/matching/call-roles';
import { maxBy } from '../../base/lists';
import { formatRoughShare } from '../../text/format';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import type { Rank } from '../../trace/definitions';
import { isStep, loadsInput } from '../../trace/devices';
import type { Context } from '../context';
import { type Evidence, NOTABLE } from '../finding';

export const markedIn = (marks: Uint8Array): PathIndex[] => [...marks.keys()].filter((path) => marks[path]);

/** What the findings about a run on devices, or in a framework such as PyTorch, share. Durations are ticks. */
export class DeviceRun {
  readonly devices: DeviceTime[];
  /** Of the average device. */
  readonly mean: TimeSplit;
  /** By rank. */
  readonly hosts: HostTimes[];
  /** Whether MPI or OpenMP is used too, whose own findings then judge the host. */
  readonly isHybrid: boolean;
  /** All by call path. `isHostWork` is what a thread does apart from input and communication. */
  readonly isInput: Uint8Array;
  readonly isHostWork: Uint8Array;
  readonly isCompute: Uint8Array;

  constructor(readonly context: Context) {
    const { trace, deviceTime, communication, deviceWork, handOffs } = context.input;
    this.devices = deviceTime.devices;
    this.mean = sumOfSplits(this.devices, trace.definitions.ticksPerSecond / Math.max(1, this.devices.length));
    const hostTimes = hostTimesOf(trace, communication.calls, deviceWork, handOffs);
    this.hosts = hostThreadsOf(trace).map((_, rank) => hostTimes(rank));
    this.isHybrid = !onlyDrivesDevices(trace);
    this.isInput = pathsUnder(trace, loadsInput);
    this.isCompute = markPaths(trace, ({ role }) => role === 'kernel');
    const isOther = pathsUnder(
      trace,
      ({ paradigm, role }) => paradigm === 'mpi' || paradigm === 'ccl' || role === 'kernel',
    );
    this.isHostWork = isOther.map((other, path) => Number(!other && !this.isInput[path]));
  }

  get ranks(): Rank[] {
    return [...this.hosts.keys()];
  }

  ticks(seconds: number): number {
    return seconds * this.context.input.trace.definitions.ticksPerSecond;
  }

  isNotable(ticks: number): boolean {
    return ticks > 0 && ticks >= NOTABLE * this.context.runtime;
  }

  /** Whether a part of the time is notable on any device. */
  isNotableOnAny(partOf: (device: TimeSplit) => number): boolean {
    return this.devices.some((device) => this.isNotable(this.ticks(partOf(device))));
  }

  /** The subject of a sentence about `mean`. */
  get theDevice(): string {
    return this.devices.length > 1 ? 'The average GPU' : 'The GPU';
  }

  /** "393 ms (37% of the run)". */
  ofRun(ticks: number): string {
    return `${this.context.time(ticks)} (${formatRoughShare(Math.min(1, ticks / this.context.runtime))} of the run)`;
  }

  /** Whether a call path has a name that tells a user where to look. */
  isNamed(path: PathIndex): boolean {
    const { callTree, definitions } = this.context.input.trace;
    return path !== ROOT && !isStep(definitions.regions[callTree.region[path]]);
  }

  /** The step and the device in which a part of the time is largest. */
  worstStep(partOf: (step: TimeSplit) => number, devices = this.devices): Evidence {
    if (devices.length === 0) return { panel: 'functions' };
    const { location, steps } = maxBy(devices, partOf);
    const step = steps.length > 0 ? maxBy(steps, partOf) : null;
    return { panel: 'gpu-time', location, ...(step && { range: { from: step.from, to: step.to } }) };
  }
}
