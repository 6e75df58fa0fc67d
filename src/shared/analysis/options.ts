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
}

/** All that decides a layer's result besides the trace: the user's options, and the argument that a query gave it. */
export interface LayerSettings extends AnalysisOptions {
  argument?: number;
}

export const defaultOptions: AnalysisOptions = { clockCorrection: true };
