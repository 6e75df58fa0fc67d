/**
 * The speed of a wave without noise or shared bottlenecks: σ·κ / T. κ is how far the communication pattern reaches
 * in one iteration of length T. σ is 2 where two-way rendezvous messages complete in separate waits, otherwise 1.
 */
export function predictedSpeed(kappa: number, iterationSeconds: number, sigma = 1): number {
  return (sigma * kappa) / iterationSeconds;
}
