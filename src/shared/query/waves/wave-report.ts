import { defineQuery } from '../../analysis/layer';
import { predictedSpeed } from '../../analysis/waves/prediction';
import { type Disturbance, onsetOf } from '../../analysis/waves/waves';
import { wavesLayer } from '../../analysis/waves/waves-layer';
import type { Rank } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';

/** Waves, other delays and the remaining kinds of waiting, in seconds. A wave's index is that of a wave selection. */
export const waveReport = defineQuery({
  needs: { found: wavesLayer },
  run({ trace, options, found }, _: Record<string, never>) {
    const { unavailable, background, disturbanceCount } = found;
    const seconds = (ticks: number) => trace.seconds(ticks);
    const iterationSeconds = seconds(background?.iteration ?? 0);
    const sigma = options.waveSigma ?? 1;
    const nameOf = ({ region }: Disturbance): string | null => trace.definitions.regions[region]?.name ?? null;
    const common = (delay: Disturbance) => ({
      location: delay.location,
      start: trace.secondsAt(delay.start),
      onset: trace.secondsAt(onsetOf(delay)),
      end: trace.secondsAt(delay.end),
      amplitude: seconds(delay.amplitude),
      waiting: seconds(delay.waiting),
      collectiveWaiting: seconds(delay.collectiveWaiting),
    });

    const numberOf = (rank: Rank) => rankNumber(trace.definitions, rank);
    const slowestRank = background?.waiting.slowestRank ?? null;
    const waves = found.waves.map((wave) => {
      const { front, stride } = wave;
      return {
        originRank: numberOf(wave.rank),
        originRegion: nameOf(wave),
        ...common(wave),
        hopsPerSecond: wave.hopsPerSecond,
        leadingHopsPerSecond: wave.leadingHopsPerSecond,
        hopsPerIteration: wave.hopsPerSecond * iterationSeconds,
        predictedHopsPerSecond: predictedSpeed(stride.hops, iterationSeconds, sigma),
        ranksPerSecond: wave.ranksPerSecond,
        ranksPerSecondUp: wave.ranksPerSecondUp,
        ranksPerSecondDown: wave.ranksPerSecondDown,
        predictedRanksPerSecond: stride.ranks && predictedSpeed(stride.ranks, iterationSeconds, sigma),
        kappa: stride.ranks ?? stride.hops,
        sigma,
        decayPerHop: seconds(wave.decayPerHop),
        ranksReached: front.length,
        ranksReachedBackwards: wave.ranksReachedBackwards,
        hopsReached: wave.hopsReached,
        /** When the last rank that it reached went on. */
        over: trace.secondsAt(front.until[front.length - 1]),
        ending: wave.ending,
        metRank: wave.metRank === null ? null : numberOf(wave.metRank),
      };
    });

    return {
      unavailable,
      waves,
      disturbances: found.disturbances.map((delay) => ({
        rank: numberOf(delay.rank),
        region: nameOf(delay),
        ...common(delay),
      })),
      disturbanceCount: background && disturbanceCount,
      iterationSeconds: background && iterationSeconds,
      thresholdSeconds: background && seconds(background.threshold),
      sharedSlowdowns: background?.sharedSlowdowns ?? null,
      waiting: background && {
        waves: seconds(background.waiting.waves),
        delays: seconds(background.waiting.delays),
        pipeline: seconds(background.waiting.pipeline),
        imbalance: seconds(background.waiting.imbalance),
        noise: seconds(background.waiting.noise),
        oneOff: seconds(background.waiting.oneOff),
      },
      slowestRank: slowestRank === null ? null : numberOf(slowestRank),
    };
  },
});

export type WaveReport = ReturnType<typeof waveReport.run>;
export type ReportedWave = WaveReport['waves'][number];
