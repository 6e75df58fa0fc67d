import { maxBy } from '../../base/lists';
import type { Trace } from '../../index/trace';
import type { LocationIndex, Process, Region } from '../../trace/definitions';
import { isOnDevice, isStep } from '../../trace/devices';
import { calledRegions } from '../matching/call-roles';
import { locationsOf } from './activities';

/** The threads of a rank that drives devices, or that a framework such as PyTorch runs. */
export interface HostThreads {
  /** The one that runs the program: it has the steps, or else it launches most. Undefined if the rank has no threads. */
  main: LocationIndex | undefined;
  /** Those that run backward passes for it. */
  autograd: LocationIndex[];
  /**
   * Its other threads, the autograd ones too, unless they use MPI or OpenMP. They work when they are asked to, or
   * sleep, so they are no workers that could be idle, and the run does not last until they end.
   */
  helpers: LocationIndex[];
}

export const runsBackward = ({ name, role }: Region): boolean =>
  role !== 'annotation' && /^(torch::)?autograd::|^\w+Backward\d*$/.test(name);

/** Whether devices or a framework shape the run, rather than threads that all compute. */
export function usesDevicesOrFramework({ definitions: { locations, regions, isProfile } }: Trace): boolean {
  return (
    !isProfile &&
    (locations.some(({ kind }) => kind === 'stream') ||
      regions.some(({ role, paradigm }) => role === 'operator' || paradigm === 'ccl'))
  );
}

/** Whether such a run also has no MPI or OpenMP, so that the measures and the advice for those do not apply. */
export function onlyDrivesDevices(trace: Trace): boolean {
  return usesDevicesOrFramework(trace) && !calledRegions(trace).some(traits.parallel);
}

const traits = {
  steps: isStep,
  launches: ({ role }: Region) => role === 'launch',
  operators: ({ role }: Region) => role === 'operator',
  backward: runsBackward,
  parallel: ({ paradigm }: Region) => paradigm === 'mpi' || paradigm === 'openmp',
};
type Trait = keyof typeof traits;

function threadsOf(trace: Trace, process: Process, traitsOfRegion: Trait[][]): HostThreads {
  const { definitions, callTree } = trace;
  const threads = locationsOf(process)
    .filter((location) => definitions.locations[location].kind === 'thread' && !isOnDevice(definitions, location))
    .map((location) => {
      const calls = { location, steps: 0, launches: 0, operators: 0, backward: 0, parallel: 0 };
      const { first, end } = trace.pagesOf(location, 'statistics');
      const statistics = first < end ? trace.readStatistics(location, first, end) : null;
      for (let row = 0; statistics && row < statistics.length; row++)
        for (const trait of traitsOfRegion[callTree.region[statistics.path[row]]] ?? [])
          calls[trait] += statistics.calls[row];
      return calls;
    });
  if (threads.length === 0) return { main: undefined, autograd: [], helpers: [] };
  // Without a GPU, the first thread runs the backward pass itself.
  const candidates = threads.filter(({ backward, steps }, index) => index === 0 || steps > 0 || backward === 0);
  const telling = (['steps', 'launches', 'operators'] as const).find((trait) =>
    candidates.some((calls) => calls[trait] > 0),
  );
  const main = telling && threads[0].parallel === 0 ? maxBy(candidates, (calls) => calls[telling]) : threads[0];
  const helpers = threads.filter((calls) => calls !== main && calls.parallel === 0);
  return {
    main: main.location,
    autograd: helpers.filter(({ backward }) => backward > 0).map(({ location }) => location),
    helpers: helpers.map(({ location }) => location),
  };
}

const known = new WeakMap<Trace['manifest'], HostThreads[]>();

/** By rank. Empty unless the run `usesDevicesOrFramework`. */
export function hostThreadsOf(trace: Trace): HostThreads[] {
  let found = known.get(trace.manifest);
  if (found) return found;
  const { regions, processes } = trace.definitions;
  found = [];
  if (usesDevicesOrFramework(trace)) {
    const traitsOfRegion = regions.map((region) =>
      (Object.keys(traits) as Trait[]).filter((trait) => traits[trait](region)),
    );
    found = processes.map((process) => threadsOf(trace, process, traitsOfRegion));
  }
  known.set(trace.manifest, found);
  return found;
}

/** By location: 1 for a helper thread, and for the lanes and counters of a rank that has `HostThreads`. */
export function helperLocations(trace: Trace): Uint8Array {
  const { definitions } = trace;
  const marks = new Uint8Array(definitions.locations.length);
  for (const [rank, { helpers }] of hostThreadsOf(trace).entries()) {
    for (const location of locationsOf(definitions.processes[rank]))
      marks[location] = Number(definitions.locations[location].kind !== 'thread' && !isOnDevice(definitions, location));
    for (const helper of helpers) marks[helper] = 1;
  }
  return marks;
}
