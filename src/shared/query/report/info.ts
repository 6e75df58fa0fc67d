import { type Health, healthLayer } from '../../analysis/health/health-layer';
import { defineQuery } from '../../analysis/layer';
import type { Trace } from '../../index/trace';
import type { RatedIssue } from '../../trace/warnings';

export interface TraceInfo {
  format: string;
  /** The tracer, if the file names it. */
  creator: string | null;
  ranks: number;
  locations: number;
  events: number;
  messages: number;
  seconds: number;
  health: RatedIssue[];
}

export function infoOf(trace: Trace, health: Health): TraceInfo {
  const { format, creator, processes, locations } = trace.definitions;
  return {
    format,
    creator: creator || null,
    ranks: processes.length,
    locations: locations.length,
    events: trace.events,
    messages: health.messages,
    seconds: trace.secondsAt(trace.extent.whole.to),
    health: health.issues,
  };
}

export const info = defineQuery({
  needs: { health: healthLayer },
  run: ({ trace, health }, _: Record<string, never>) => infoOf(trace, health),
});

export const health = defineQuery({
  needs: { health: healthLayer },
  run: ({ trace, health }, _: Record<string, never>) => ({ ...health, info: infoOf(trace, health) }),
});
