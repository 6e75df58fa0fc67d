import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import type { IntColumn } from '../../trace/paged-column';
import { markPaths } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import type { Waits } from '../waits/waits';
import { idOf } from './buckets';

/** A site is a call path of one location together with its partner ranks: one place in the program's pattern. */
export interface Sites {
  /** Those of location `l` are `first[l]` to `first[l + 1] - 1`. */
  first: Int32Array;
  /** By row of `calls`. NONE for calls that are not MPI's. */
  ofCall: Int32Array;
  /**
   * By call: the time to its entry from when the location was free to go on in the site before. From then on it has
   * only itself to blame. Where the trace does not tell what a call waited for, that is the call's end.
   */
  lengthOfCall: Float64Array;
}

/** Hashes stay below 2³⁰, where a Map keeps them as small integers. */
export function hashPair(a: number, b: number): number {
  const mixed = Math.imul(Math.imul(a + 1, 0x9e3779b1) ^ b, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}

const MATCHED = 1;
const UNMATCHED = 2;

/** Calls that complete whichever request is ready, so that their partners vary from one iteration to the next. */
const ANY_ORDER = /(wait|test)(any|some)/i;

export function findSites(trace: Trace, communication: Communication, waits: Waits): Sites {
  const { calls, sends, receives } = communication;
  const ofCall = new Int32Array(new SharedArrayBuffer(4 * calls.length));
  const matchState = new Uint8Array(calls.length);
  addPartners(sends, communication.receiveOfSend, 0, ofCall, matchState);
  addPartners(receives, communication.sendOfReceive, 1, ofCall, matchState);

  const freeAt = new Float64Array(new SharedArrayBuffer(8 * calls.length));
  for (let call = 0; call < calls.length; call++)
    freeAt[call] = matchState[call] === MATCHED ? calls.enter.get(call) : calls.leave.get(call);
  freeFromCollectives(communication, freeAt, matchState);
  for (let wait = 0; wait < waits.length; wait++) {
    const call = waits.call.get(wait);
    if (call !== NONE && waits.end.get(wait) > freeAt[call]) freeAt[call] = waits.end.get(wait);
  }

  const { locations } = trace.definitions;
  const isMpi = markPaths(trace, ({ paradigm }) => paradigm === 'mpi');
  const anyOrder = markPaths(trace, ({ paradigm, name }) => paradigm === 'mpi' && ANY_ORDER.test(name));
  const first = new Int32Array(locations.length + 1);
  // Each length takes the place of a time that is no longer needed.
  const lengthOfCall = freeAt;
  for (let location = 0; location < locations.length; location++) {
    const ids = new Map<number, number>();
    let free = Infinity;
    for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++) {
      const path = calls.path.get(call);
      if (isMpi[path] || matchState[call]) {
        ofCall[call] = first[location] + idOf(ids, hashPair(path, anyOrder[path] ? 0 : ofCall[call]));
        const length = Math.max(0, calls.enter.get(call) - free);
        free = freeAt[call];
        lengthOfCall[call] = length;
      } else {
        ofCall[call] = NONE;
        lengthOfCall[call] = 0;
      }
    }
    first[location + 1] = first[location] + ids.size;
  }
  return { first, ofCall, lengthOfCall };
}

function addPartners(
  { length, call, peer }: Communication['sends' | 'receives'],
  matches: IntColumn,
  direction: number,
  hashes: Int32Array,
  matchState: Uint8Array,
): void {
  for (let row = 0; row < length; row++) {
    if (call.get(row) === NONE || peer.get(row) === NONE) continue;
    hashes[call.get(row)] += hashPair(peer.get(row), direction);
    matchState[call.get(row)] |= matches.get(row) === NONE ? UNMATCHED : MATCHED;
  }
}

/** Any member may be held up until the last has entered, and until the first can leave, whatever waits are booked. */
function freeFromCollectives(communication: Communication, freeAt: Float64Array, matchState: Uint8Array): void {
  const { calls, collectives, instanceOfCollective, instanceTimes } = communication;
  for (let row = 0; row < collectives.length; row++) {
    const [instance, call] = [instanceOfCollective.get(row), collectives.call.get(row)];
    if (instance === NONE || call === NONE) continue;
    const released = Math.max(instanceTimes.lastEntry[instance], instanceTimes.firstExit[instance]);
    freeAt[call] = Math.min(calls.leave.get(call), Math.max(calls.enter.get(call), released));
    matchState[call] |= MATCHED;
  }
}
