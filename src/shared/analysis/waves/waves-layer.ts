import { defineLayer } from '../layer';
import { delaysLayer } from './delays-layer';
import { waveFrontsLayer } from './fronts-layer';
import { otherWaitingLayer } from './other-waiting-layer';
import { waveContextLayer } from './wave-context';
import type { Waves } from './waves';

/** The waves, and what explains the rest of the waiting. The timeline does not wait for that, and draws `waveFronts`. */
export const wavesLayer = defineLayer({
  name: 'waves',
  needs: { context: waveContextLayer, found: delaysLayer, fronts: waveFrontsLayer, other: otherWaitingLayer },
  stored: true,
  compute({ context: { unavailable, iteration, threshold }, found, fronts: { charged, ...fronts }, other }): Waves {
    const waiting = other && { ...charged, ...other, pipeline: charged.pipeline + other.pipeline };
    const background = waiting && { iteration, threshold, sharedSlowdowns: found.sharedSlowdowns, waiting };
    return { unavailable, ...fronts, background };
  },
});
