import type { Trace } from '../../index/trace';
import { isWarningMarker, type RatedIssue, WARNING_MARKER } from '../../trace/warnings';

/** The others are "Irregular records". */
const defectTitles: Record<string, string> = {
  missingFile: 'Missing files',
  missingRank: 'Missing ranks',
  unpairedKernel: 'Unmatched messages',
  unreadableFile: 'Empty files',
  separateTimes: 'Files of different times',
  severalRuns: 'Several runs',
  missingLabels: 'Missing names',
  eventWithoutTime: 'Events without a time',
  missingDefinitions: 'Missing definitions',
  truncatedFile: 'Truncated files',
  unfinishedCall: 'Unfinished calls',
  bufferFlush: 'The tracer stalled the run',
  lostPacket: 'Lost events',
  inferredMessage: 'Inferred messages',
  inferredCollective: 'Inferred collectives',
  wholeGraph: 'Graphs without their kernels',
  alignedByStart: 'No common clock',
  pauseLeftOut: 'Pauses left out',
  argumentsLeftOut: 'Arguments left out',
};

const harmless = new Set(['inferredMessage', 'inferredCollective', 'argumentsLeftOut', 'pauseLeftOut']);

/** A flaw that touches less than this share of the messages, or of the run's length, changes no conclusion. */
export const NEGLIGIBLE = 0.001;

/** Tracers leave a few of these at the start or the end of each location, where they do no harm. */
const slips = new Set(['unfinishedCall', 'unbalancedLeave', 'timeRanBackwards', 'eventWithoutTime', 'unmatchedLink']);
const SLIPS_PER_LOCATION = 8;

/** What is wrong with the files themselves. */
export function defectIssues(trace: Trace): RatedIssue[] {
  const tolerated = Math.max(SLIPS_PER_LOCATION * trace.definitions.locations.length, NEGLIGIBLE * trace.events);
  return trace.health.map((issue) => ({
    ...issue,
    title: defectTitles[issue.kind] ?? 'Irregular records',
    severity: harmless.has(issue.kind) || (slips.has(issue.kind) && issue.count <= tolerated) ? 'note' : 'warning',
  }));
}

/** All that is known to be wrong once a trace is read, without any analysis. */
export function readingIssues(trace: Trace): RatedIssue[] {
  const inherited = trace.definitions.markers.filter(isWarningMarker).map(
    ({ text }): RatedIssue => ({
      kind: 'inheritedWarning',
      count: 1,
      severity: 'warning',
      title: 'Made from a trace with a defect',
      message: text.slice(WARNING_MARKER.start.length),
    }),
  );
  return [...inherited, ...defectIssues(trace)];
}
