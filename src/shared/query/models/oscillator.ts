import { boundariesOf, iterationCountOf, iterationsLayer } from '../../analysis/iterations/iterations-layer';
import { defineQuery } from '../../analysis/layer';
import { partnersLayer, partnersOf } from '../../analysis/waves/partners-layer';
import { wavesLayer } from '../../analysis/waves/waves-layer';
import { firstAbove } from '../../base/sorted';
import { integrate, type Stall } from '../../models/oscillator/integrate';
import { type Oscillation, runOscillators } from '../../models/oscillator/oscillator';
import { restingGap } from '../../models/oscillator/potential';
import { FRAMES, Recorder, type Recording, TURN } from '../../models/oscillator/recording';
import { dynamicsSettings, oscillatorSettings } from '../../models/oscillator/settings';
import { influencesFrom, mostInfluences } from '../../models/oscillator/topology';
import { type Texts, valuesOf } from '../../text/settings';
import { rankNumber } from '../../trace/rank-numbers';
import { defineTask } from '../task';

export const oscillate = defineTask({
  needs: {},
  run: (_, texts: Texts<typeof oscillatorSettings>) => runOscillators(valuesOf(oscillatorSettings, texts)),
});

export type ModelledRun =
  | { unavailable: string }
  | {
      unavailable: null;
      /** Both have the trace's rank numbers, and its seconds. */
      measured: Recording;
      model: Oscillation;
      iterations: number;
      /** The most that any rank has. */
      partners: number;
      /** Those found in the trace, which the model's ranks suffer too. */
      delays: Stall[];
    };

/** In iterations. */
function progressAt(boundaries: Float64Array, time: number): number {
  const iteration = Math.max(0, Math.min(boundaries.length - 2, firstAbove(boundaries, time) - 1));
  return iteration + (time - boundaries[iteration]) / (boundaries[iteration + 1] - boundaries[iteration] || 1);
}

/** The phases of a trace's ranks while all of them iterate, and a model with the same period, partners and delays. */
export const modelThisRun = defineQuery({
  needs: { iterations: iterationsLayer, partners: partnersLayer, waves: wavesLayer },
  run({ trace, iterations, partners, waves }, texts: Texts<typeof dynamicsSettings>): ModelledRun {
    if (iterations.unavailable) return { unavailable: iterations.unavailable };
    const ranks = [...trace.definitions.processes.keys()].filter((rank) => iterationCountOf(iterations, rank) > 0);
    const boundaries = ranks.map((rank) => boundariesOf(iterations, rank));
    const from = boundaries.reduce((latest, times) => Math.max(latest, times[0]), -Infinity);
    // The last iteration ends with the loop rather than with the start of another, so its length says little.
    const to = boundaries.reduce((earliest, times) => Math.min(earliest, times[times.length - 2]), Infinity);
    const count = Math.floor((to - from) / iterations.ticks);
    if (ranks.length < 2 || count < 1)
      return { unavailable: 'The model needs two or more ranks that run the same iterations.' };

    const indexes = new Map(ranks.map((rank, index) => [rank, index]));
    const influences = influencesFrom(ranks.length, (index) =>
      // Ranks that send no messages meet in collectives.
      partners.most === 0
        ? ranks.keys()
        : [...partnersOf(partners, ranks[index])].flatMap((rank) => indexes.get(rank) ?? []),
    );
    const dynamics = valuesOf(dynamicsSettings, texts);
    const period = trace.seconds(iterations.ticks);
    const most = mostInfluences(influences);
    // A real rank stands still while its partners lag, so together they must be able to cancel its ω.
    const coupling = dynamics.coupling ?? (ranks.length * TURN) / period / Math.max(1, most);
    const leadsAt = (seconds: number) => {
      const time = from + seconds * trace.definitions.ticksPerSecond;
      return Float64Array.from(boundaries, (times) => TURN * (progressAt(times, time) - seconds / period));
    };
    const delays = [...waves.waves, ...waves.disturbances]
      .filter(({ rank, end }) => indexes.has(rank) && end > from && end < to)
      .map(({ rank, end, amplitude }) => ({
        rank,
        start: trace.secondsAt(end - amplitude),
        seconds: trace.seconds(amplitude),
      }));
    const zero = trace.secondsAt(from);
    const stalls = delays.map((delay) => ({ ...delay, rank: indexes.get(delay.rank) ?? 0, start: delay.start - zero }));
    const model = integrate({
      ...dynamics,
      influences,
      coupling,
      period,
      stalls,
      iterations: count,
      phases: leadsAt(0),
    });

    const recorder = new Recorder(influences, dynamics, FRAMES + 1);
    for (const seconds of model.series.seconds) recorder.record(seconds, leadsAt(seconds));
    const inTrace = ({ series, shownRanks, ...rest }: Recording): Recording => ({
      ...rest,
      series: { ...series, seconds: series.seconds.map((seconds) => zero + seconds) },
      shownRanks: shownRanks.map((index) => rankNumber(trace.definitions, ranks[index])),
    });
    return {
      unavailable: null,
      measured: inTrace(recorder.recording),
      model: { ...inTrace(model), ranks: ranks.length, period, coupling, restingGap: restingGap(dynamics) },
      iterations: count,
      partners: most,
      delays,
    };
  },
});
