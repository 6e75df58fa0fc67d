import type { Definitions, Location, LocationIndex, Region } from './definitions';
import { communicationOfKernel, isCopyKernel, type KernelPattern } from './kernel-patterns';

/** The name of a lane whose slices describe the work of the stream above it, and are no work themselves. */
export const ANNOTATION_LANE = 'Annotations';

/** The one function that stands for the profiler's `ProfilerStep#N`, and the attribute that keeps N. */
export const STEP_FUNCTION = 'ProfilerStep';
export const STEP_ATTRIBUTE = 'Step';

/** An index that 0.1.0 wrote has a function for each step. */
export const isStep = ({ name }: Pick<Region, 'name'>): boolean => /^ProfilerStep(#\d+)?$/.test(name);

/** The code that fetches a batch of input, or waits for the processes that do. */
export const loadsInput = ({ name }: Region): boolean =>
  /^enumerate\(Data(Loader|Pipe)\)|dataloader\.py\(\d+\): __next__$|^IteratorGetNext/.test(name);

/** What a kernel is, judged by its name. */
export function kindOfKernel(name: string, usersPatterns?: KernelPattern[]): Pick<Region, 'paradigm' | 'role'> {
  if (communicationOfKernel(name, usersPatterns)) return { paradigm: 'ccl', role: 'collective' };
  return { paradigm: 'gpu', role: isCopyKernel(name) ? 'transfer' : 'kernel' };
}

/** The location whose calls these are: itself, unless it is a lane for calls that overlap others. */
export function ownerOf({ locations }: Definitions, location: LocationIndex): LocationIndex {
  let owner = location;
  while (locations[owner].isOverflow) owner--;
  return owner;
}

/** The lanes for a location's calls that overlap others. */
export function overflowLanesOf({ locations }: Definitions, location: LocationIndex): LocationIndex[] {
  const lanes: LocationIndex[] = [];
  for (let lane = location + 1; locations[lane]?.isOverflow; lane++) lanes.push(lane);
  return lanes;
}

export function isOnDevice(definitions: Definitions, location: LocationIndex): boolean {
  return definitions.locations[ownerOf(definitions, location)].kind === 'stream';
}

export function holdsAnnotations(definitions: Definitions, location: LocationIndex): boolean {
  const { kind, name } = definitions.locations[ownerOf(definitions, location)];
  return kind === 'lane' && name === ANNOTATION_LANE;
}

/** A stream's device, by the number in its name: "GPU 2, stream 7", or Score-P's "CUDA[2:7]". */
export function deviceOfStream({ name }: Pick<Location, 'name'>): number {
  return Number(/^(?:GPU |(?:CUDA|HIP)\[)(\d+)/.exec(name)?.[1] ?? 0);
}
