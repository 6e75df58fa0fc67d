import { NONE } from '../../trace/definitions';
import type { TraceEvent } from './event';

// An event's fields as they pass from the scan to the reader: six doubles, and then eight integers.

export const ROW_WORDS = 20;
export const POSITION = 19;
const [BINDS, FLOWS_IN, FLOWS_OUT] = [1 << 16, 1 << 17, 1 << 18];

const from = (start: number, at: number) => (at === NONE ? NONE : at - start);

/** The event lies at `at`. In the row, positions count from `start`. */
export function storeEvent(
  event: TraceEvent,
  at: number,
  start: number,
  words: Int32Array,
  doubles: Float64Array,
  row: number,
): void {
  const first = row >> 1;
  doubles[first] = event.time.whole;
  doubles[first + 1] = event.time.fraction;
  doubles[first + 2] = event.duration.whole;
  doubles[first + 3] = event.duration.fraction;
  doubles[first + 4] = event.pid;
  doubles[first + 5] = event.tid;
  const flags =
    (event.bindsToEnclosing ? BINDS : 0) | (event.flowsIn ? FLOWS_IN : 0) | (event.flowsOut ? FLOWS_OUT : 0);
  words[row + 12] = event.phase | (event.instantScope << 8) | flags;
  words[row + 13] = event.name;
  words[row + 14] = event.category;
  words[row + 15] = from(start, event.argumentsAt);
  words[row + 16] = from(start, event.idAt);
  words[row + 17] = from(start, event.bindIdAt);
  words[row + 18] = from(start, event.scopeAt);
  words[row + POSITION] = at - start;
}

export function loadEvent(event: TraceEvent, words: Int32Array, doubles: Float64Array, row: number): void {
  const first = row >> 1;
  event.time.whole = doubles[first];
  event.time.fraction = doubles[first + 1];
  event.duration.whole = doubles[first + 2];
  event.duration.fraction = doubles[first + 3];
  event.pid = doubles[first + 4];
  event.tid = doubles[first + 5];
  const bits = words[row + 12];
  event.phase = bits & 255;
  event.instantScope = (bits >> 8) & 255;
  event.bindsToEnclosing = (bits & BINDS) !== 0;
  event.flowsIn = (bits & FLOWS_IN) !== 0;
  event.flowsOut = (bits & FLOWS_OUT) !== 0;
  event.name = words[row + 13];
  event.category = words[row + 14];
  event.argumentsAt = words[row + 15];
  event.idAt = words[row + 16];
  event.bindIdAt = words[row + 17];
  event.scopeAt = words[row + 18];
}
