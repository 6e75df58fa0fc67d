import { defectIssues } from '../analysis/health/reading-issues';
import type { Trace } from '../index/trace';
import { type Marker, NONE } from '../trace/definitions';
import { isWarningMarker, WARNING_MARKER, warningsOf } from '../trace/warnings';

/** For a trace that is written from this one: its own warnings, and those that it carries from an earlier one. */
export function warningMarkers(trace: Trace): Marker[] {
  const { category, start } = WARNING_MARKER;
  const texts = [
    ...trace.definitions.markers.filter(isWarningMarker).map(({ text }) => text),
    ...warningsOf(defectIssues(trace)).map((warning) => start + warning),
  ];
  return texts.map((text) => ({ time: trace.extent.whole.from, duration: 0, category, text, location: NONE }));
}

/** The markers of a converted trace. */
export function markersWithWarnings(trace: Trace): Marker[] {
  return [...warningMarkers(trace), ...trace.definitions.markers.filter((marker) => !isWarningMarker(marker))];
}
