import { onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { hasInit } from '../../analysis/efficiency/phases';
import { formatCount } from '../../text/format';
import type { Fit } from './fit';
import { messageKind } from './graph';
import type { ReplayInput } from './measured-run';
import type { Replay } from './replay';

/** In seconds and bytes per second. The bandwidth is null where sizes did not vary enough to tell it from latency. */
export interface FittedLink {
  between: 'ranks of a node' | 'nodes';
  protocol: 'eager' | 'rendezvous';
  latency: number;
  bandwidth: number | null;
}

export interface ReplayReport {
  /** Both from the last exit of MPI_Init to the last entry into MPI_Finalize. */
  seconds: number;
  measuredSeconds: number;
  /** Whether the run has those calls. If not, the times are those of the whole run. */
  hasInit: boolean;
  /** Null on another network, and for a run without MPI. The eager limit is null if no size made sends wait. */
  fitted: { eagerLimit: number | null; links: FittedLink[]; stallSeconds: number } | null;
  warnings: string[];
}

function fittedLinks({ trace }: ReplayInput, { transfers }: Fit): FittedLink[] {
  return [false, true].flatMap((isRemote) =>
    [false, true].flatMap((isRendezvous): FittedLink[] => {
      const kind = messageKind(isRemote, isRendezvous);
      if (transfers.samples[kind] === 0) return [];
      const perByte = trace.seconds(transfers.perByte[kind]);
      return [
        {
          between: isRemote ? 'nodes' : 'ranks of a node',
          protocol: isRendezvous ? 'rendezvous' : 'eager',
          latency: trace.seconds(transfers.fixed[kind]),
          bandwidth: perByte > 0 ? 1 / perByte : null,
        },
      ];
    }),
  );
}

function warningsOf({ counts }: ReplayInput, { dropped }: Replay): string[] {
  const unmatched = counts.unmatchedSends + counts.unmatchedReceives + counts.unmatchedCollectives;
  return [
    unmatched > 0 &&
      `The trace lacks the partners of ${formatCount(unmatched, 'operation')}. The replay cannot know what these operations waited for.`,
    dropped > 0 && `The replay left out ${formatCount(dropped, 'dependency', 'dependencies')} that formed a circle.`,
  ].filter((warning) => warning !== false);
}

export function reportOf(input: ReplayInput, replay: Replay): ReplayReport {
  const { trace, phases } = input;
  const { fit } = replay.measured;
  const { seconds, stallSeconds } = replay;
  const eagerLimit = Number.isFinite(fit.protocol.eagerLimit) ? fit.protocol.eagerLimit : null;
  return {
    seconds,
    measuredSeconds: trace.seconds(phases.main.to - phases.main.from),
    hasInit: hasInit(trace),
    fitted:
      stallSeconds === null || onlyDrivesDevices(trace)
        ? null
        : { eagerLimit, links: fittedLinks(input, fit), stallSeconds },
    warnings: warningsOf(input, replay),
  };
}
