import { horizonOf, type Potential, pull } from './potential';
import type { Influences } from './topology';

export const TURN = 2 * Math.PI;
export const FRAMES = 240;
const MOST_SHOWN = 256;
const ENTROPY_BINS = 32;

/** By frame. Angles are radians, and a whole turn is one iteration. */
export interface PhaseSeries {
  seconds: Float64Array;
  /** 1 in lock-step, near 0 when the phases are spread round the circle. It cannot see lags of whole iterations. */
  order: Float64Array;
  /** Of a histogram of the phases round the circle, in nats: 0 in lock-step. */
  entropy: Float64Array;
  /** The mean, over ranks, of the summed distances to their partners. */
  gradient: Float64Array;
  /** The mean and the largest distance between any two ranks. */
  meanDifference: Float64Array;
  largestDifference: Float64Array;
  energy: Float64Array;
}

export interface Recording {
  series: PhaseSeries;
  /** All ranks, or an even choice of them. */
  shownRanks: Int32Array;
  /** At `frame * shownRanks.length + index`: the lead over an undisturbed rank, and the gradient. */
  leads: Float32Array;
  gradients: Float32Array;
  /** Of all ranks in the last frame, with the mean distance between partners there. */
  finalLeads: Float64Array;
  finalGap: number | null;
}

/** Takes the same metrics of a model and of a trace. */
export class Recorder {
  readonly recording: Recording;
  private frame = 0;
  private readonly sorted: Float64Array;
  private readonly gradients: Float64Array;

  constructor(
    private readonly influences: Influences,
    private readonly potential: Potential,
    frames: number,
  ) {
    const ranks = influences.first.length - 1;
    const shown = Math.min(ranks, MOST_SHOWN);
    const column = () => new Float64Array(frames);
    this.sorted = new Float64Array(ranks);
    this.gradients = new Float64Array(ranks);
    this.recording = {
      series: {
        seconds: column(),
        order: column(),
        entropy: column(),
        gradient: column(),
        meanDifference: column(),
        largestDifference: column(),
        energy: column(),
      },
      shownRanks: Int32Array.from({ length: shown }, (_, index) => Math.floor((index * ranks) / shown)),
      leads: new Float32Array(frames * shown),
      gradients: new Float32Array(frames * shown),
      finalLeads: new Float64Array(ranks),
      finalGap: null,
    };
  }

  /** No metric depends on the rotation that all ranks share, so it takes their leads over that. */
  record(seconds: number, leads: Float64Array): void {
    const { recording } = this;
    const frame = this.frame++;
    recording.series.seconds[frame] = seconds;
    this.recordCircle(frame, leads);
    this.recordPartners(frame, leads);
    this.recordPairs(frame, leads);
    const { shownRanks } = recording;
    for (let index = 0; index < shownRanks.length; index++) {
      recording.leads[frame * shownRanks.length + index] = leads[shownRanks[index]];
      recording.gradients[frame * shownRanks.length + index] = this.gradients[shownRanks[index]];
    }
    recording.finalLeads.set(leads);
  }

  private recordCircle(frame: number, leads: Float64Array): void {
    let [x, y] = [0, 0];
    for (let rank = 0; rank < leads.length; rank++) {
      x += Math.cos(leads[rank]);
      y += Math.sin(leads[rank]);
    }
    // One bin is centred on the mean direction, so that no edge splits a tight group as it turns.
    const direction = Math.atan2(y, x);
    const bins = new Int32Array(ENTROPY_BINS);
    for (let rank = 0; rank < leads.length; rank++)
      bins[Math.round(((leads[rank] - direction) / TURN) * ENTROPY_BINS) & (ENTROPY_BINS - 1)]++;
    const { order, entropy } = this.recording.series;
    order[frame] = Math.min(1, Math.hypot(x, y) / leads.length);
    for (const count of bins) if (count > 0) entropy[frame] += (count / leads.length) * Math.log(leads.length / count);
  }

  private recordPartners(frame: number, leads: Float64Array): void {
    const { first, ranks } = this.influences;
    const horizon = horizonOf(this.potential);
    let [total, energy] = [0, 0];
    for (let rank = 0; rank < leads.length; rank++) {
      let gradient = 0;
      for (let link = first[rank]; link < first[rank + 1]; link++) {
        const ahead = leads[ranks[link]] - leads[rank];
        gradient += Math.abs(ahead);
        energy += pull(ahead, horizon) ** 2;
      }
      this.gradients[rank] = gradient;
      total += gradient;
    }
    this.recording.series.gradient[frame] = total / leads.length;
    this.recording.series.energy[frame] = energy;
    this.recording.finalGap = ranks.length > 0 ? total / ranks.length : null;
  }

  /** In sorted order, the step after the k-th value lies between k · (n − k) pairs. */
  private recordPairs(frame: number, leads: Float64Array): void {
    const { sorted } = this;
    const count = leads.length;
    sorted.set(leads);
    sorted.sort();
    let sum = 0;
    for (let k = 1; k < count; k++) sum += (sorted[k] - sorted[k - 1]) * k * (count - k);
    this.recording.series.meanDifference[frame] = count > 1 ? (2 * sum) / (count * (count - 1)) : 0;
    this.recording.series.largestDifference[frame] = sorted[count - 1] - sorted[0];
  }
}
