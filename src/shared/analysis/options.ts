import type { RegionIndex } from '../trace/definitions';

/** What the user can change about the analysis. A missing value is found from the trace. */
export interface AnalysisOptions {
  clockCorrection: boolean;
  /** The smallest excess, in seconds, that counts as a delay. */
  delayThreshold?: number;
  /** The length of an undisturbed iteration, in seconds. */
  iterationSeconds?: number;
  /** The name of the function whose calls start iterations. */
  iterationMarker?: string;
  /** The protocol factor of the predicted wave speed: 2 for two-way rendezvous in separate waits, otherwise 1. */
  waveSigma?: number;
  /** A function whose calls are kept at hand. It changes no result, but makes that function's histogram quick. */
  keptRegion?: RegionIndex;
}

export const defaultOptions: AnalysisOptions = { clockCorrection: true };
