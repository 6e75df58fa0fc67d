import { median, theilSenSlope } from '../../base/statistics';

export interface Sample {
  time: number;
  value: number;
}

/** Quartz clocks stay well within this. Only many samples in a line can vouch for more. */
const PLAUSIBLE_DRIFT = 200e-6;
const GREATEST_DRIFT = 0.05;

function withDrift(samples: Sample[], drift: number) {
  const offset = median(samples.map(({ time, value }) => value - drift * time));
  return { offset, drift, scatter: median(samples.map(({ time, value }) => Math.abs(value - drift * time - offset))) };
}

/** A line through a few samples in time order (Theil–Sen). It is level unless it rises clearly above their scatter. */
export function fitLine(samples: Sample[], noise: number): { offset: number; drift: number; scatter: number } {
  const times = samples.map(({ time }) => time);
  const values = samples.map(({ value }) => value);
  const drift = theilSenSlope(times, values);
  if (Math.abs(drift) <= (samples.length >= 6 ? GREATEST_DRIFT : PLAUSIBLE_DRIFT)) {
    const sloped = withDrift(samples, drift);
    if (Math.abs(drift) * (times[times.length - 1] - times[0]) > noise + 10 * sloped.scatter) return sloped;
  }
  return withDrift(samples, 0);
}
