import type { Marker } from './definitions';
import type { HealthIssue } from './health';

/** A `warning` bears on the conclusions, so every result repeats it. A `note` is only good to know. */
export interface RatedIssue extends HealthIssue {
  severity: 'warning' | 'note';
  title: string;
}

/** In the words that every command, panel, figure and written trace uses. `name` tells the trace from others. */
export function warningsOf(issues: RatedIssue[], name?: string): string[] {
  return issues
    .filter(({ severity }) => severity === 'warning')
    .map(({ title, message }) => `${name ? `${name}: ` : ''}${title}. ${message}`);
}

/**
 * A trace that idlewave writes is well formed even if its source was not, so it holds the source's warnings as markers.
 * Other viewers show these too. Chrome JSON keeps only a marker's text, so the text tells them from other markers.
 */
export const WARNING_MARKER = { category: 'idlewave: warning', start: 'Warning from idlewave: ' };

export const isWarningMarker = ({ text }: Marker) => text.startsWith(WARNING_MARKER.start);
