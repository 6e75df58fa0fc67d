import type { TraceInfo } from '../query/report/info';
import { type Entry, type Facts, facts, list, type Report, type Section, text } from '../report/report';
import { formatCount, formatNumber, formatSeconds } from '../text/format';
import type { RatedIssue } from '../trace/warnings';

export function traceFacts({ format, creator, seconds, ranks, locations, events, messages }: TraceInfo): Facts {
  return {
    Format: format,
    'Recorded with': creator,
    Length: formatSeconds(seconds),
    Ranks: formatNumber(ranks),
    Locations: formatNumber(locations),
    // A profile has no events, so it cannot count messages either.
    Events: events > 0 ? formatNumber(events) : null,
    Messages: events > 0 ? formatNumber(messages) : null,
  };
}

function issueEntry({ severity, title, count, message }: RatedIssue): Entry {
  const tone = severity === 'warning' ? severity : undefined;
  return { title, tone, aside: formatCount(count, 'case'), blocks: [text(message)] };
}

export function healthSection({ health }: TraceInfo): Section {
  return {
    title: 'Health',
    blocks: [list(health.map(issueEntry)) ?? text('Nothing is missing, damaged or repaired.')],
  };
}

export const infoReport = (info: TraceInfo): Report => [{ blocks: [facts(traceFacts(info))] }, healthSection(info)];
