import { NONE } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import { callIntervalsLayer } from '../iterations/call-intervals-layer';
import { iterationsLayer } from '../iterations/iterations-layer';
import { defineLayer } from '../layer';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { isForReceiver } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import type { DelayKind } from './criteria';
import { findDelays } from './delays';
import { endingFinder } from './endings';
import { frontOf } from './front';
import { grownRegionFinder } from './grown-region';
import { measure } from './measurement';
import { partnersLayer } from './partners-layer';
import { Polls } from './polls';
import { isPointToPoint, type Propagation, propagate } from './propagation';
import { strideOf } from './stride';
import { waitingKinds } from './waiting-kinds';
import type { WaveContext } from './wave-context';
import type { Disturbance, Wave, Waves } from './waves';

/** Naming the function that grew means reading events, which is done for this many waves and as many disturbances. */
const MOST_NAMED = 1000;

/** Waits below the smaller of these, as shares of an iteration and of the user's threshold, are left to the noise. */
const LEAST_CHARGE = { ofIteration: 0.1, ofThreshold: 0.2 };

const chargeSchema = { wait: 'i32', wave: 'i32', ticks: 'f64' } as const;

/** Finds the delays first, and then follows each along the causes of waits. A wave is one that travels. */
export const wavesLayer = defineLayer({
  name: 'waves',
  drawn: true,
  needs: {
    communication: communicationLayer,
    waits: waitsLayer,
    callIntervals: callIntervalsLayer,
    iterations: iterationsLayer,
    partners: partnersLayer,
  },
  options: ['delayThreshold'],
  stored: true,
  compute({ trace, options, communication, waits, callIntervals, iterations, partners }): Waves {
    const { ticksPerSecond, locations, processes } = trace.definitions;
    const iteration = iterations.ticks;
    const unavailable =
      lacksCommunication(communication, processes.length) ??
      (iteration > 0 ? null : iterations.unavailable) ??
      (callIntervals.groups.length > 0
        ? null
        : 'Delays are found in the work between two calls that communicate, and no rank has such work.');
    if (unavailable) {
      const charges = allocateTable(chargeSchema, 0);
      return { unavailable, waves: [], disturbances: [], disturbanceCount: 0, charges, background: null };
    }

    const chosen = options.delayThreshold ? options.delayThreshold * ticksPerSecond : undefined;
    const { delays, threshold, noise, sharedSlowdowns } = findDelays(
      communication,
      callIntervals,
      new Polls(trace, communication),
      iteration,
      chosen,
    );
    const leastCharge = Math.min(LEAST_CHARGE.ofIteration * iteration, LEAST_CHARGE.ofThreshold * (chosen ?? Infinity));
    const context: WaveContext = {
      trace,
      communication,
      waits,
      callIntervals,
      iterations,
      iteration,
      noise,
      threshold,
      leastCharge,
    };
    const propagation = propagate(context, delays);
    const { charges } = propagation;

    const costs = delays.map(() => ({ waiting: 0, collectiveWaiting: 0 }));
    for (let row = 0; row < charges.length; row++) {
      const kind = isPointToPoint[waits.pattern.get(charges.wait[row])] ? 'waiting' : 'collectiveWaiting';
      costs[charges.delay[row]][kind] += charges.ticks[row];
    }
    const costOf = (index: number) => costs[index].waiting + costs[index].collectiveWaiting;

    const grownRegion = grownRegionFinder(context);
    const describe = (index: number, place: number): Disturbance => {
      const { location, start, end, amplitude } = delays[index];
      const grown = place < MOST_NAMED ? grownRegion(delays[index]) : { location, region: NONE };
      return { rank: locations[location].rank, ...grown, start, end, amplitude, ...costs[index] };
    };

    const endingOf = endingFinder(context, partners, delays, propagation);
    const waves: Wave[] = [];
    const disturbances: Disturbance[] = [];
    const kinds = delays.map((): DelayKind => 'delays');
    const waveOfDelay = new Int32Array(delays.length).fill(NONE);
    const byCost = [...delays.keys()].sort(
      (a, b) => costOf(b) - costOf(a) || delays[b].amplitude - delays[a].amplitude,
    );
    for (const index of byCost) {
      const front = frontOf(index, propagation.lags, waits, partners);
      const measured = measure(context, front, delays[index].amplitude, partners.isLine);
      if (typeof measured === 'object') {
        kinds[index] = 'waves';
        waveOfDelay[index] = waves.length;
        waves.push({
          ...describe(index, waves.length),
          ...measured,
          ...endingOf(index, front),
          front,
          ranksReachedBackwards: front.wait.filter((wait) => isForReceiver[waits.pattern.get(wait)]).length,
          stride: strideOf(context, partners, front),
        });
      } else if (measured === 'pipeline') kinds[index] = measured;
      else if (disturbances.length < MOST_NAMED) disturbances.push(describe(index, disturbances.length));
    }

    return {
      unavailable: null,
      waves,
      disturbances,
      disturbanceCount: kinds.filter((kind) => kind === 'delays').length,
      charges: chargesOfWaves(charges, waveOfDelay),
      background: { iteration, threshold, sharedSlowdowns, waiting: waitingKinds(context, charges, kinds) },
    };
  },
});

/** Without waits to follow, a run would look free of waves whatever happened in it. */
function lacksCommunication({ sends, receiveOfSend, instances }: Communication, ranks: number): string | null {
  if (ranks < 2 || (sends.length === 0 && instances.length === 0))
    return 'The trace records no communication between ranks for a wave to travel along.';
  let unmatched = 0;
  for (let send = 0; send < sends.length; send++) if (receiveOfSend.get(send) === NONE) unmatched++;
  return unmatched > sends.length / 2 ? 'Most messages have no recorded receive, so waits cannot be followed.' : null;
}

function chargesOfWaves(charges: Propagation['charges'], waveOfDelay: Int32Array): Waves['charges'] {
  const rows = charges.wait
    .map((_, row) => row)
    .filter((row) => waveOfDelay[charges.delay[row]] !== NONE)
    .sort((a, b) => charges.wait[a] - charges.wait[b] || a - b);
  const table = allocateTable(chargeSchema, rows.length, SharedArrayBuffer);
  for (let index = 0; index < rows.length; index++) {
    table.wait[index] = charges.wait[rows[index]];
    table.wave[index] = waveOfDelay[charges.delay[rows[index]]];
    table.ticks[index] = charges.ticks[rows[index]];
  }
  return table;
}
