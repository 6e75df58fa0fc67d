import { sumOf } from '../../base/lists';
import type { SiteTimes } from '../../simulation/replay/round-times';

/** Code decides who is late if at least this share of its deviations is left at the next call into a runtime. */
const LEAST_PASSED_ON = 0.5;
/** Code that deviates less than this by itself, against all its deviations, only follows the whole. */
const LEAST_OWN = 0.3;

/**
 * Whether other code before the same call makes up for the code's deviations, so that time only shifts between functions.
 * Noise may slow all functions at once, so the code's share of that is taken off first.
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
  const sumOfMeans = (sites: SiteTimes[]) => sumOf(sites.flat(), ({ mean }) => mean);
  const share = sumOfMeans(ofCode) / sumOfMeans(ofAllCode);
  let [power, ownPower, inCode, passedOn] = [0, 0, 0, 0];
  for (const [call, deviations] of deviationsOf(ofCode)) {
    const whole = wholes.get(call) ?? deviations;
    const own = deviations.map((ticks, member) => ticks - share * whole[member]);
    power += sumOf(deviations, (ticks) => ticks * ticks);
    ownPower += sumOf(own, (ticks) => ticks * ticks);
    inCode += sumOf(own, (ticks, member) => ticks * deviations[member]);
    passedOn += sumOf(own, (ticks, member) => ticks * whole[member]);
  }
  return ownPower >= LEAST_OWN * power && passedOn < LEAST_PASSED_ON * inCode;
}
