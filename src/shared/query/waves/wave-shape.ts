import { defineQuery } from '../../analysis/layer';
import { hopsFrom } from '../../analysis/waves/front';
import { layOut } from '../../analysis/waves/layout';
import { profileOf } from '../../analysis/waves/measurement';
import { partnersLayer } from '../../analysis/waves/partners-layer';
import { wavesLayer } from '../../analysis/waves/waves-layer';

/** One wave in detail, in ticks. Null if there is no such wave, as after a change of settings. */
export const waveShape = defineQuery({
  needs: { found: wavesLayer, partners: partnersLayer },
  run({ trace, found, partners }, parameters: { wave: number }) {
    const wave = found.waves[parameters.wave];
    if (!wave) return null;
    const { rank, start, end, front, hopsFitted } = wave;
    return {
      origin: { rank, start, end },
      front,
      hopsFitted,
      profile: profileOf(front),
      layout: layOut(trace.definitions, partners, rank),
    };
  },
});

export type WaveShape = NonNullable<ReturnType<typeof waveShape.run>>;

/** The origin, then the ranks in the order of their hops. Those that the wave never reached come last. */
export const ranksByHop = defineQuery({
  needs: { found: wavesLayer, partners: partnersLayer },
  run({ found, partners }, parameters: { wave: number }) {
    const wave = found.waves[parameters.wave];
    if (!wave) return null;
    const { rank, hop } = wave.front;
    const reached = [...rank.keys()].sort((a, b) => hop[a] - hop[b] || a - b).map((row) => rank[row]);
    return [...new Set([wave.rank, ...reached, ...hopsFrom(partners, wave.rank).keys()])];
  },
});
