export const potentials = ['scalable', 'bottlenecked'] as const;

/** How hard a partner pulls on a rank, by the angle that it is ahead. */
export interface Potential {
  potential: (typeof potentials)[number];
  /** In a bottlenecked program, partners repel each other within two thirds of this angle. */
  sigma: number;
}

/** Most partners are nearly in step or far apart, and there the series and the limit are exact to rounding. */
function tanh(x: number): number {
  const size = Math.abs(x);
  if (size < 0.01) return x * (1 - x * x * (1 / 3 - x * x * (2 / 15)));
  return size > 18 ? Math.sign(x) : 1 - 2 / (Math.exp(2 * x) + 1);
}

/** `horizon` is `horizonOf` the potential. */
export function pull(ahead: number, horizon: number): number {
  if (horizon === 0) return tanh(ahead);
  return Math.abs(ahead) < horizon ? -Math.sin((1.5 * Math.PI * ahead) / horizon) : Math.sign(ahead);
}

export const horizonOf = ({ potential, sigma }: Potential) => (potential === 'scalable' ? 0 : sigma);

export const steepestSlope = ({ potential, sigma }: Potential) =>
  potential === 'scalable' ? 1 : (1.5 * Math.PI) / sigma;

/** The angle at which two partners come to rest. */
export const restingGap = (potential: Potential) => (2 * horizonOf(potential)) / 3;
