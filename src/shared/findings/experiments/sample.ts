import { onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { defineQuery } from '../../analysis/layer';
import { Analysis } from '../../analysis/runner/analysis';
import { isForReceiver, isForSender, isInCollective, Pattern } from '../../analysis/waits/waits';
import { maxOf, minOf } from '../../base/lists';
import { openTeamRecords } from '../../convert/agenda';
import { excerptOf } from '../../convert/excerpt';
import { playback } from '../../convert/playback';
import { indexToAnalyse } from '../../index/memory-index';
import type { Trace } from '../../index/trace';
import { MeasuredRun, needsWithoutFit } from '../../simulation/replay/measured-run';
import type { Replay } from '../../simulation/replay/replay';
import type { Rank, TimeRange } from '../../trace/definitions';
import { classifyRegion } from '../../trace/regions';
import { RecordKind } from '../../trace/tables';
import type { Sampled } from './sample-needs';
import { windowsOf } from './windows';

/** A window may lose this share of its length in order to begin outside a parallel region. */
const MOST_LOST = 0.1;

/** Threads leave a parallel region one by one, and a cut between them would pair the wrong ones. So it follows the join. */
function afterJoin({ trace, communication }: Sampled, rank: Rank, range: TimeRange): TimeRange {
  const { records } = communication;
  const main = trace.definitions.processes[rank].firstLocation;
  if (openTeamRecords(records, main, range.from).length === 0) return range;
  const latest = range.from + MOST_LOST * (range.to - range.from);
  const end = records.first[main + 1];
  for (
    let row = records.time.firstAtLeast(range.from, records.first[main], end);
    row < end && records.time.get(row) < latest;
    row++
  )
    if (records.kind.get(row) === RecordKind.join) return { ...range, from: records.time.get(row) };
  return range;
}

const isForRank = (pattern: number) =>
  isForSender[pattern] || isForReceiver[pattern] || isInCollective[pattern] || pattern === Pattern.waitAtFinalize;

/** A wait for another rank would lose its cause at the cut, and no fix could shorten it. So the rank ends before it. */
function beforeWait({ trace, waits }: Sampled, rank: Rank, { from, to }: TimeRange): TimeRange {
  const main = trace.definitions.processes[rank].firstLocation;
  const wait = waits.end.firstAbove(to, waits.first[main], waits.first[main + 1]);
  const isCut = wait < waits.first[main + 1] && waits.start.get(wait) < to && isForRank(waits.pattern.get(wait));
  return { from, to: isCut ? Math.max(from + 1, waits.start.get(wait)) : to };
}

const EDGE = classifyRegion('(edge of the sample)');

const measuredRun = defineQuery({ needs: needsWithoutFit, run: (input) => new MeasuredRun(input) });

/** A part of a run, as a small trace of its own. It stands for `weight` times its length. */
export interface Sample {
  measured: MeasuredRun;
  weight: number;
  /** The ticks by which its first rank begins before its last. A run is as fast as its last rank, so they are not its length. */
  lead: number;
}

export const ticksOfSample = ({ measured: { workload }, lead }: Sample): number =>
  workload.range.to - workload.range.from - lead;

/** The seconds of runtime that a replay of the sample stands for. */
export const secondsOfReplay = ({ measured, weight, lead }: Sample, { seconds }: Replay): number =>
  weight * (seconds - measured.input.trace.seconds(lead));

/** A host runs ahead of its devices, so a cut through time would part launches from their kernels. */
export const canBeSampled = (trace: Trace): boolean => !trace.definitions.isProfile && !onlyDrivesDevices(trace);

/** Small traces that together stand for a large one. Each has about so many events. */
export function samplesOf(run: Sampled, events: number): Sample[] {
  const { trace } = run;
  // Polling loops are found anew. Inferred teams stay, since a cut would hide them.
  const communication = { ...run.communication, calls: run.communication.asRecorded.calls };
  return windowsOf(run, events / trace.events).map(({ rangeOf, weight }) => {
    const ranges = trace.definitions.processes.map((_, rank) =>
      beforeWait(run, rank, afterJoin(run, rank, rangeOf(rank))),
    );
    const excerpt = excerptOf(trace, communication, {}, ranges);
    const { regions } = excerpt.definitions;
    // A location's time counts from its first step to its last, so steps must mark an edge that lies between calls.
    const source = playback(trace, communication, excerpt, (location, time, sink) => {
      const life = trace.rangeOf(location);
      if (!life || time <= life.from || time >= life.to) return;
      sink.at(time).enter(regions.length);
      sink.leave();
    });
    const definitions = { ...excerpt.definitions, regions: [...regions, EDGE], markers: [] };
    const sample = indexToAnalyse(definitions, source, trace.callTree);
    // Its times are corrected already.
    const measured = new Analysis(sample, { clockCorrection: false }).query(measuredRun, {});
    const starts = ranges.map(({ from }) => from);
    return { measured, weight, lead: maxOf(starts) - minOf(starts) };
  });
}
