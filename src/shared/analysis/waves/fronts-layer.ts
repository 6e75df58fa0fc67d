import { NONE } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import { defineLayer } from '../layer';
import { groupByKey } from '../matching/rows';
import { delaysLayer } from './delays-layer';
import { endingFinder } from './endings';
import { frontOf } from './front';
import { grownRegionFinder } from './grown-region';
import { measure } from './measurement';
import { type Propagation, propagationLayer } from './propagation-layer';
import { strideOf } from './stride';
import { waveContextLayer } from './wave-context';
import type { Disturbance, Wave, Waves } from './waves';

/** Naming the function that grew means reading events, which is done for this many waves and as many disturbances. */
const MOST_NAMED = 1000;

const chargeSchema = { wait: 'i32', wave: 'i32', ticks: 'f64' } as const;

/** What became of each delay: a wave is one that travels. `charged` is all their waiting, by what they became. */
export const waveFrontsLayer = defineLayer({
  name: 'waveFronts',
  drawn: true,
  needs: { context: waveContextLayer, found: delaysLayer, propagation: propagationLayer },
  stored: true,
  compute({ trace, context, found: { delays, spans }, propagation }) {
    const { lags, waiting, collectiveWaiting } = propagation;
    const { partners } = context;
    const { start, end, amplitude } = delays;
    const costOf = (delay: number) => waiting[delay] + collectiveWaiting[delay];

    const grownRegion = grownRegionFinder(context, delays);
    const describe = (delay: number, place: number): Disturbance => ({
      rank: trace.definitions.locations[delays.location[delay]].rank,
      ...(place < MOST_NAMED ? grownRegion(delay) : { location: delays.location[delay], region: NONE }),
      start: start[delay],
      end: end[delay],
      amplitude: amplitude[delay],
      waiting: waiting[delay],
      collectiveWaiting: collectiveWaiting[delay],
    });

    const endingOf = endingFinder(context, delays, spans, lags);
    const { first, rows } = groupByKey(lags.length, delays.length, (row) => lags.delay[row]);
    const waves: Wave[] = [];
    const disturbances: Disturbance[] = [];
    let disturbanceCount = 0;
    const charged = { waves: 0, delays: 0, pipeline: 0 };
    const waveOfDelay = new Int32Array(delays.length).fill(NONE);
    const byCost = [...start.keys()].sort((a, b) => costOf(b) - costOf(a) || amplitude[b] - amplitude[a]);
    for (const delay of byCost) {
      const { front, ranksReachedBackwards } = frontOf(context, lags, rows.subarray(first[delay], first[delay + 1]));
      const measured = measure(context, front, amplitude[delay], partners.isLine);
      charged[typeof measured === 'object' ? 'waves' : measured] += costOf(delay);
      if (typeof measured === 'object') {
        waveOfDelay[delay] = waves.length;
        waves.push({
          ...describe(delay, waves.length),
          ...measured,
          ...endingOf(delay, front),
          front,
          ranksReachedBackwards,
          stride: strideOf(context, front),
        });
      } else if (measured === 'delays' && disturbanceCount++ < MOST_NAMED)
        disturbances.push(describe(delay, disturbances.length));
    }
    return {
      waves,
      disturbances,
      disturbanceCount,
      charges: chargesOfWaves(propagation.charges, waveOfDelay),
      charged,
    };
  },
});

function chargesOfWaves(charges: Propagation['charges'], waveOfDelay: Int32Array): Waves['charges'] {
  const rows = charges.wait.map((_, row) => row).filter((row) => waveOfDelay[charges.delay[row]] !== NONE);
  const table = allocateTable(chargeSchema, rows.length);
  for (let index = 0; index < rows.length; index++) {
    table.wait[index] = charges.wait[rows[index]];
    table.wave[index] = waveOfDelay[charges.delay[rows[index]]];
    table.ticks[index] = charges.ticks[rows[index]];
  }
  return table;
}
