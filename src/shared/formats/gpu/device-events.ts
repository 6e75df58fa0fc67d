import type { Region, RegionIndex } from '../../trace/definitions';
import { isStep, kindOfKernel } from '../../trace/devices';
import { type Communicating, communicationOfKernel, type KernelPattern } from '../../trace/kernel-patterns';
import { Flows } from '../sorting/flows';
import { attributeOwner, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';
import { DeviceLinks, mayLaunchOrWait } from './device-links';
import { type Part, ProcessGroups } from './process-groups';
import { addStep } from './steps';

/** A correlation id, or null where the record has none. */
export type Correlation = number | null;

/** What PyTorch appends to the name of an operator when it passes that on as a range. */
const OPERATOR_DETAILS = /, (seq|op_id) = .*/s;

/** A copy's name as the PyTorch profiler writes it, by which the analysis knows the copies that block. */
export const copyName = (direction: string, from: string, to: string): string =>
  `Memcpy ${direction} (${from} -> ${to})`;

function cached<Value>(make: (name: string) => Value): (name: string) => Value {
  const values = new Map<string, Value>();
  return (name) => values.get(name) ?? (values.set(name, make(name)).get(name) as Value);
}

/** Writes what GPU profilers have in common: kernels, copies, the calls that launch them, and named ranges. */
export class DeviceEvents {
  readonly flows: Flows;
  readonly links: DeviceLinks;
  readonly groups: ProcessGroups;
  /** The streams that ran a communication kernel. */
  readonly communicating = new Set<Track>();

  constructor(
    readonly unsorted: UnsortedTrace,
    readonly kernelPatterns?: KernelPattern[],
  ) {
    this.flows = new Flows(unsorted);
    this.links = new DeviceLinks(unsorted, this.flows);
    this.groups = new ProcessGroups(unsorted);
  }

  /** Returns its part in a communication, if it has one, to which the reader may add what it knows. */
  addKernel(stream: Track, name: string, start: number, end: number, correlation: Correlation): Part | null {
    const { region, communication } = this.kernelNamed(name);
    this.addSlice(stream, region, start, end);
    if (correlation !== null) this.links.addActivity(stream, start, correlation);
    if (!communication) return null;
    const part = { ...communication, track: stream, start, end };
    this.groups.add(part);
    this.communicating.add(stream);
    return part;
  }

  addCopy(stream: Track, name: string, start: number, end: number, correlation: Correlation, bytes = 0): void {
    const { unsorted } = this;
    const region = this.copyNamed(name);
    this.addSlice(stream, region, start, end);
    if (correlation !== null) this.links.addActivity(stream, start, correlation);
    if (bytes > 0 && bytes < Infinity)
      unsorted.spool.add(
        stream,
        start,
        Kind.attribute,
        0,
        unsorted.attributeName('bytes'),
        0,
        attributeOwner(region),
        bytes,
      );
  }

  /** A call into CUDA, HIP or HSA. */
  addRuntimeCall(thread: Track, name: string, start: number, end: number, correlation: Correlation): void {
    const { region, isCorrelated } = this.runtimeCallNamed(name);
    this.addSlice(thread, region, start, end);
    if (isCorrelated && correlation !== null) this.links.addCall(thread, start, correlation);
  }

  /** A range of NVTX or ROCTx. Without an end, it lasts as long as its thread. */
  addRange(track: Track, text: string, start: number, end: number | null): void {
    const name = text.replace(OPERATOR_DETAILS, '');
    const step = isStep({ name }) ? Number(name.split('#')[1]) : Number.NaN;
    if (step >= 0 && end !== null) addStep(this.unsorted, track, step, start, end);
    else {
      const region = name === text ? this.annotationNamed(name) : this.operatorNamed(name);
      if (end === null) this.unsorted.spool.add(track, start, Kind.enter, 0, region, 0, 0, 0);
      else this.addSlice(track, region, start, end);
    }
  }

  addSlice(track: Track, region: RegionIndex, start: number, end: number): void {
    this.unsorted.spool.add(track, start, Kind.slice, 0, region, 0, 0, end);
  }

  /** Once every track has its process, its file and its shift. */
  finish(): void {
    this.links.finish();
    this.groups.finish();
  }

  readonly operatorNamed = this.regionsOf({ paradigm: 'user', role: 'operator' });
  private readonly annotationNamed = this.regionsOf({ paradigm: 'user', role: 'annotation' });
  private readonly copyNamed = this.regionsOf({ paradigm: 'gpu', role: 'transfer' });

  private readonly kernelNamed = cached((name): { region: RegionIndex; communication: Communicating | null } => ({
    region: this.unsorted.region(name, kindOfKernel(name, this.kernelPatterns)),
    communication: communicationOfKernel(name, this.kernelPatterns),
  }));

  /** CUPTI adds the version of a function's interface to its name, and whether each thread has its own default stream. */
  private readonly runtimeCallNamed = cached((name) => ({
    region: this.unsorted.region(name.replace(/(_pt[sd][zs])?(_v\d{4,})?$/, ''), {
      paradigm: 'gpu',
      role: 'management',
    }),
    isCorrelated: mayLaunchOrWait(name),
  }));

  private regionsOf(kind: Pick<Region, 'paradigm' | 'role'>): (name: string) => RegionIndex {
    return cached((name) => this.unsorted.region(name, kind));
  }
}
