import { costsOfWaitLayer } from '../../analysis/delays/delay-costs-layer';
import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { pathOfWait } from '../../analysis/waits/polling-time';
import { isPolling, type WaitIndex, type WaitPattern, waitPatterns } from '../../analysis/waits/waits';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { checkWait } from './check-wait';

export interface CallWait {
  wait: WaitIndex;
  pattern: WaitPattern;
  causeLocation: LocationIndex;
  seconds: number;
}

/** The wait in the call at `depth` that is open at `time`: the one at that time, or else its longest. */
export const waitOfCall = defineQuery({
  needs: { communication: communicationLayer, waits: waitsLayer },
  run(
    { trace, communication, waits },
    { location, time, depth }: { location: LocationIndex; time: Ticks; depth: number },
  ): CallWait | null {
    const { calls } = communication;
    const [first, end] = [waits.first[location], waits.first[location + 1]];
    const holdsTime = (wait: WaitIndex) =>
      calls.enter.get(waits.call.get(wait)) <= time && time < calls.leave.get(waits.call.get(wait));
    const weight = (wait: WaitIndex) =>
      waits.start.get(wait) <= time && time < waits.end.get(wait)
        ? Infinity
        : waits.end.get(wait) - waits.start.get(wait);
    const next = waits.start.firstAbove(time, first, end);
    let found = NONE;
    for (const step of [-1, 1]) {
      for (let wait = step < 0 ? next - 1 : next; wait >= first && wait < end && holdsTime(wait); wait += step) {
        // Any call in a polling loop stands for the loop, and so does the function that runs it.
        const own = trace.callTree.depth[pathOfWait(communication, waits, wait)];
        if (isPolling[waits.pattern.get(wait)] ? own > depth : own !== depth) continue;
        if (found === NONE || weight(wait) > weight(found)) found = wait;
      }
    }
    if (found === NONE) return null;
    return {
      wait: found,
      pattern: waitPatterns[waits.pattern.get(found)],
      causeLocation: waits.causeLocation.get(found),
      seconds: trace.seconds(waits.end.get(found) - waits.start.get(found)),
    };
  },
});

/** In seconds. Direct and indirect add up to the wait, and so do propagating and terminal. */
export interface WaitCosts {
  direct: number;
  indirect: number;
  propagating: number;
  terminal: number;
  /** All the waiting that followed from it, summed over locations. */
  caused: number;
}

export const waitCosts = defineQuery({
  needs: { waits: waitsLayer, costsOf: costsOfWaitLayer },
  run({ trace, waits, costsOf }, { wait }: { wait: WaitIndex }): WaitCosts {
    checkWait(waits, wait);
    const { ticks, indirect, propagating, caused } = costsOf(wait);
    return {
      direct: trace.seconds(ticks - indirect),
      indirect: trace.seconds(indirect),
      propagating: trace.seconds(propagating),
      terminal: trace.seconds(ticks - propagating),
      caused: trace.seconds(caused),
    };
  },
});

/** The longest wait in a row of `calls`, or null if that call did not wait. */
export const waitOfCallRow = defineQuery({
  needs: { waits: waitsLayer },
  run({ waits }, { location, call }: { location: LocationIndex; call: CallIndex }): WaitIndex | null {
    const lengthOf = (wait: WaitIndex) => waits.end.get(wait) - waits.start.get(wait);
    let found: WaitIndex | null = null;
    for (let wait = waits.first[location]; wait < waits.first[location + 1]; wait++)
      if (waits.call.get(wait) === call && (found === null || lengthOf(wait) > lengthOf(found))) found = wait;
    return found;
  },
});
