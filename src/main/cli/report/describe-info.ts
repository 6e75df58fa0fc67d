import type { TraceInfo } from '../../../shared/query/report/info';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import { paragraph, section } from './layout';

export function describeInfo({ format, creator, ranks, locations, events, messages, seconds, health }: TraceInfo) {
  const size = [
    formatSeconds(seconds),
    formatCount(ranks, 'rank'),
    formatCount(locations, 'location'),
    formatCount(events, 'event'),
    formatCount(messages, 'message'),
  ];
  const issues = health.flatMap(({ severity, title, count, message }) => [
    `${severity === 'warning' ? '!' : '-'} ${title} (${formatNumber(count)})`,
    ...paragraph(message, '  '),
  ]);
  return [
    `${format} trace${creator ? `, recorded with ${creator}` : ''}`,
    size.join(', '),
    ...section('Health', issues.length > 0 ? issues : ['Nothing is missing, damaged or repaired.']),
  ];
}
