import { addPathTotals, emptyTotals } from '../../index/path-totals';
import { ROOT } from '../../trace/call-tree';
import { NONE, type Region, type Role } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { helperLocations } from '../devices/host-threads';
import type { Delays } from './delays';
import type { WaveContext } from './wave-context';
import type { Disturbance } from './waves';

/** Time in these grows on the threads that wait for a delayed one. */
const waitingRoles = new Set<Role>(['barrier', 'implicitBarrier', 'taskWait', 'join', 'idle', 'deviceSync']);
const mayWait = ({ role, paradigm }: Region, onDevice: boolean) =>
  waitingRoles.has(role) || paradigm === 'ccl' || (role === 'transfer' && !onDevice);
const CALLS_SEARCHED = 2000;

/** Finds the function, on any thread of the delayed rank, that took most beyond its time in an ordinary interval. */
export function grownRegionFinder({ trace, communication: { calls }, callIntervals }: WaveContext, delays: Delays) {
  const { locations, processes, regions } = trace.definitions;
  const { groups, groupOfCall, lengthOfCall } = callIntervals;
  const isHelper = helperLocations(trace);
  const tree = trace.callTree;
  const [delayed, ordinary] = [emptyTotals(tree), emptyTotals(tree)];

  /** A nearby call whose interval is of the same kind and closest to its usual length, or NONE. */
  const ordinaryCall = (delay: number): number => {
    const [location, call, amplitude] = [delays.location[delay], delays.call[delay], delays.amplitude[delay]];
    const usual = delays.end[delay] - delays.start[delay] - amplitude;
    const kind = groups.kind[groupOfCall.get(call)];
    let best = NONE;
    let nearest = amplitude / 2;
    const to = Math.min(calls.first[location + 1], call + CALLS_SEARCHED);
    for (let other = Math.max(calls.first[location], call - CALLS_SEARCHED); other < to; other++) {
      const off = Math.abs(lengthOfCall.get(other) - usual);
      if (off >= nearest || groups.kind[groupOfCall.get(other)] !== kind) continue;
      nearest = off;
      best = other;
    }
    return best;
  };

  return (delay: number): Pick<Disturbance, 'location' | 'region'> => {
    const other = ordinaryCall(delay);
    const caller = delays.location[delay];
    const { firstLocation, locationCount } = processes[locations[caller].rank];
    let grown = { location: caller, region: NONE };
    let most = 0;
    for (let location = firstLocation; location < firstLocation + locationCount; location++) {
      addPathTotals(trace, location, { from: delays.start[delay], to: delays.end[delay] }, delayed);
      if (other !== NONE) {
        const to = calls.enter.get(other);
        addPathTotals(trace, location, { from: to - lengthOfCall.get(other), to }, ordinary);
      }
      // Outside all calls, the calling thread runs untraced code, while any other thread is idle.
      const onDevice = isOnDevice(trace.definitions, location);
      const runsUntracedCode = location === caller && !onDevice && !isHelper[location];
      for (let path = runsUntracedCode ? ROOT : ROOT + 1; path < tree.length; path++) {
        const growth = delayed.exclusive[path] - ordinary.exclusive[path];
        if (growth <= most || (path !== ROOT && mayWait(regions[tree.region[path]], onDevice))) continue;
        most = growth;
        grown = { location, region: tree.region[path] };
      }
      delayed.exclusive.fill(0);
      ordinary.exclusive.fill(0);
    }
    return grown;
  };
}
