import { sumOf } from '../../base/lists';
import type { SiteTimes } from '../../simulation/replay/round-times';

/** Code decides who is late if at least this share of its shortfalls is left at the next call into a runtime. */
const LEAST_PASSED_ON = 0.5;

/**
 * Whether other code before the same call makes up for it where the code is quick, so that time only shifts between functions.
 * Where it is slow tells nothing, since noise may slow all functions at once.
 */
export function isMadeUpFor(ofCode: SiteTimes[], ofAllCode: SiteTimes[], lastBeforeCall: Int32Array): boolean {
  const deviationsOf = (sites: SiteTimes[]) => {
    const byCall = new Map<number, Float64Array>();
    for (const { round, ticks, mean } of sites.flat()) {
      const sums = byCall.get(lastBeforeCall[round]);
      byCall.set(
        lastBeforeCall[round],
        ticks.map((own, member) => own - mean + (sums?.[member] ?? 0)),
      );
    }
    return byCall;
  };
  const wholes = deviationsOf(ofAllCode);
  let [power, passedOn] = [0, 0];
  for (const [call, deviations] of deviationsOf(ofCode)) {
    const whole = wholes.get(call) ?? deviations;
    power += sumOf(deviations, (own) => Math.min(0, own) * own);
    passedOn += sumOf(deviations, (own, member) => Math.min(0, own) * whole[member]);
  }
  return passedOn < LEAST_PASSED_ON * power;
}
